package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.List;

/** The values at each step of what a law's features name besides its variables: t and signals. */
public final class FeatureSignals {
  /** The signals of features that name only variables. */
  public static final FeatureSignals NONE = new FeatureSignals(List.of(), new double[0]);

  /** In a file, this stands before the kind of a law that has signals. */
  static final int KIND = 5;

  private final List<String> names;
  private final double[] values;

  /** Takes over the values, which list every signal at step 0, then at step 1, and so on. */
  public FeatureSignals(List<String> names, double[] values) {
    this.names = List.copyOf(names);
    this.values = values;
    for (double value : values) Decoder.require(Double.isFinite(value), "a signal is not finite");
  }

  /** The signals' names. */
  public List<String> names() {
    return names;
  }

  /** The value of a signal at a step of the law. */
  public double at(int step, int signal) {
    return values[step * names.size() + signal];
  }

  /**
   * The signals of another law, whose step s has the values that step {@code steps[s]} has here.
   */
  public FeatureSignals atSteps(int[] steps) {
    int count = names.size();
    double[] chosen = new double[steps.length * count];
    for (int s = 0; s < steps.length; s++)
      System.arraycopy(values, steps[s] * count, chosen, s * count, count);
    return new FeatureSignals(names, chosen);
  }

  void check(int steps) {
    Decoder.require(values.length == (long) steps * names.size(), "the signals do not fit the law");
  }

  void write(Encoder out) throws IOException {
    if (names.isEmpty()) return;
    out.i32(KIND);
    out.texts(names);
    out.f64s(values);
  }
}
