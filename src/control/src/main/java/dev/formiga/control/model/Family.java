package dev.formiga.control.model;

import dev.formiga.control.expr.Formula;
import java.util.List;
import java.util.Map;
import org.ejml.simple.SimpleMatrix;

/** A scenario's {@code controller}: the laws that synthesis may choose from. */
public sealed interface Family {
  /** Any law. */
  Family FREE = new Free();

  /** The most features, or components, in a family. */
  int MAX_TERMS = 256;

  /** Any law. */
  record Free() implements Family {}

  /** Linear laws whose covariance is given. */
  record FixedCovariance(SimpleMatrix covariance) implements Family {}

  /** Laws that keep each action's probability from its {@code min} to its {@code max}. */
  record Bounds(List<Double> min, List<Double> max) implements Family {}

  /** Blends of fixed behaviours: distributions over the actions, given the state's variables. */
  record Mixture(List<Distribution> components) implements Family {}

  /**
   * The affine family: u ~ Normal(K_t x + k_t, R_t) about a locally optimal path of a plant with no
   * grid.
   *
   * @param guess the first path's actions, by name; any other starts at its ideal's mean
   * @param maxDeviation how far some state variables may be from the path for the law to hold
   * @param starts the number of first paths to search from, or 0 to leave that to the design
   */
  @SuppressWarnings("exports") // Only Formiga's own modules read formulas.
  record AboutPath(Map<String, Formula> guess, Map<String, Double> maxDeviation, int starts)
      implements Family {
    /** The family with every default. */
    public static final AboutPath PLAIN = new AboutPath(Map.of(), Map.of(), 0);

    /** The most starts. */
    public static final int MAX_STARTS = 1000;
  }

  /** A family whose few parameters serve all states. */
  sealed interface Featured extends Family {
    /** The expressions φ, with the plant's constants written out as numbers. */
    List<String> features();

    /** The expressions φ as the user wrote them, for messages. */
    List<String> written();
  }

  /** c ∝ C·exp(θ_t·φ(x,u)). */
  record Exponential(List<String> features, List<String> written) implements Featured {}

  /** u ~ Normal(K_t φ(x) + k_t, R_t). */
  record Gaussian(List<String> features, List<String> written) implements Featured {}
}
