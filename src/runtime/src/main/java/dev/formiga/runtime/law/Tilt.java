package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.List;

/** Feedback by one number: c ∝ c_t · exp(ζ·g(x, u)), where g = E[output' | x, u]. */
public final class Tilt implements Encoder.Encodable {
  private final int states;
  private final int actions;
  private final double[][] gains;

  /** Takes over g as [x·actions + u]: one array for all steps, or one for each. */
  public Tilt(int states, int actions, List<double[]> gains) {
    this.states = states;
    this.actions = actions;
    this.gains = gains.toArray(new double[0][]);
    Decoder.require(!gains.isEmpty(), "a tilt has no steps");
    for (double[] step : gains) {
      Decoder.require(step.length == (long) states * actions, "a tilt has the wrong size");
      for (double gain : step) Decoder.require(Double.isFinite(gain), "a tilt is not finite");
    }
  }

  /** Whether it can tilt this law. */
  public boolean fits(Law law) {
    return law instanceof FiniteLaw
        && law.states().size() == states
        && law.actions().size() == actions
        && (gains.length == 1 || gains.length == law.steps());
  }

  /** The expected next output g(x, u). */
  public double gain(int step, int state, int action) {
    return gains[gains.length == 1 ? 0 : step][state * actions + action];
  }

  /** Tilts a state's probabilities in place, by a finite ζ. A probability of 0 stays 0. */
  public void apply(int step, int state, double zeta, double[] probabilities) {
    double sign = Math.signum(zeta);
    double top = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < actions; u++) {
      if (probabilities[u] > 0) top = Math.max(top, sign * gain(step, state, u));
    }
    double sum = 0;
    for (int u = 0; u < actions; u++) {
      double below = sign * gain(step, state, u) - top;
      if (probabilities[u] > 0 && below < 0) probabilities[u] *= Math.exp(Math.abs(zeta) * below);
      sum += probabilities[u];
    }
    for (int u = 0; u < actions; u++) probabilities[u] /= sum;
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(gains.length);
    for (double[] step : gains) out.f64s(step);
  }

  /** Reads what {@link #write} wrote. */
  public static Tilt read(Decoder in, int states, int actions) {
    double[][] gains = new double[in.count(Integer.BYTES)][];
    for (int i = 0; i < gains.length; i++) gains[i] = in.f64s();
    return new Tilt(states, actions, List.of(gains));
  }
}
