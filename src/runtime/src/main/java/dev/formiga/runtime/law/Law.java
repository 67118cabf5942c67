package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable law c_t(u|x) for the steps t = 0 to {@code steps() − 1}. */
public sealed interface Law extends Encoder.Encodable permits FiniteLaw, GaussianLaw {
  /** Work that differs between a law that lists probabilities and one with continuous actions. */
  interface Visitor<R, E extends Exception> {
    /** Does the work for a law over finitely many actions. */
    R finite(FiniteLaw law) throws E;

    /** Does the work for a Gaussian law. */
    R gaussian(GaussianLaw law) throws E;
  }

  /**
   * A vector or a matrix that each step of a parametric law has.
   *
   * @param axes the labels of a vector's entries, or those of a matrix's rows and its columns
   */
  record Parameter(String name, List<List<String>> axes, Entries entries) {}

  /** Reads the numbers of a {@link Parameter}. */
  interface Entries {
    /** One number at a step. A vector ignores the column. */
    double at(int step, int row, int column);
  }

  /** The name that users see for this kind of law. */
  String kind();

  /** The states that it covers. */
  Space states();

  /** The actions that it draws. */
  Space actions();

  /** The number of steps. A stationary law has one. */
  int steps();

  /** A new sampler, for one thread. */
  Sampler sampler();

  /** The mean action at a state, held within the actions' range. It is null if there is none. */
  double @Nullable [] meanAction(int step, double[] state);

  /** Each action variable's variance, if that is the same at every state by the law's form. */
  default Optional<double[]> variances(int step) {
    return Optional.empty();
  }

  /** The parameters that define the law. A table has none. */
  default List<Parameter> parameters() {
    return List.of();
  }

  /** Whether the law's form lets the state affect the action. */
  default boolean dependsOnState() {
    return true;
  }

  /** The path near which the law holds, if it does not hold everywhere. */
  default Optional<PlannedPath> path() {
    return Optional.empty();
  }

  /**
   * Whether the law has a {@link #path}, and gives no action because a state is too far from it.
   */
  default boolean isFarFromPath(int step, double[] state) {
    return false;
  }

  /** This law, if it can list the probability of every action. */
  default Optional<FiniteLaw> finite() {
    return Optional.empty();
  }

  /** The table that the law is stored as, which is the quickest to draw from, if there is one. */
  default Optional<TableLaw> storedTable() {
    return Optional.empty();
  }

  /** Calls the visitor's method that fits this law. */
  <R, E extends Exception> R accept(Visitor<R, E> visitor) throws E;

  /** Reads what {@link #write} wrote. */
  static Law read(Decoder in, Space states, Space actions) {
    int kind = in.i32();
    FeatureSignals signals = FeatureSignals.NONE;
    if (kind == FeatureSignals.KIND) {
      signals = new FeatureSignals(in.texts(), in.f64s());
      kind = in.i32();
      Decoder.require(
          kind == GaussianLaw.KIND
              || kind == GaussianLaw.KIND_WITH_SCALES
              || kind == ExponentialLaw.KIND,
          "a law with no features has signals");
    }
    return switch (kind) {
      case TableLaw.KIND -> TableLaw.read(in, states, actions);
      case GaussianLaw.KIND -> GaussianLaw.read(in, states, actions, signals);
      case GaussianLaw.KIND_WITH_SCALES ->
          GaussianLaw.read(in, states, actions, signals).scaledBy(in.texts());
      case GaussianLaw.KIND_WITH_PATH -> GaussianLaw.readWithPath(in, states, actions);
      case ExponentialLaw.KIND -> ExponentialLaw.read(in, states, actions, signals);
      default -> throw new IllegalArgumentException("unknown kind of law " + kind);
    };
  }
}
