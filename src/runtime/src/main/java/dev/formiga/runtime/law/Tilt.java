package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.List;

/**
 * Feedback by one number: c ∝ c_t · exp(ζ·g(x, u)), where g = E[output' | x, u]. If the law is of a
 * restricted family, each probability moves that way only as far as its bounds allow.
 *
 * <p>The tilt of a Gaussian law has one state, and an action for each action variable. It adds ζ·g,
 * within the bounds, to the mean of that variable's draw.
 */
public final class Tilt implements Encoder.Encodable {
  private final int states;
  private final int actions;
  private final double[][] gains;

  private final double[] bounds;

  /** A tilt with no bounds. */
  public Tilt(int states, int actions, List<double[]> gains) {
    this(states, actions, gains, new double[0]);
  }

  /**
   * Takes over the arrays.
   *
   * @param gains g as [x·actions + u]: one array for all steps, or one for each
   * @param bounds the least and then the greatest probability of each pair in that order, or
   *     nothing
   */
  public Tilt(int states, int actions, List<double[]> gains, double[] bounds) {
    this.bounds = bounds;
    this.states = states;
    this.actions = actions;
    this.gains = gains.toArray(new double[0][]);
    Decoder.require(!gains.isEmpty(), "a tilt has no steps");
    for (double[] step : gains) {
      Decoder.require(step.length == (long) states * actions, "a tilt has the wrong size");
      for (double gain : step) Decoder.require(Double.isFinite(gain), "a tilt is not finite");
    }
    Decoder.require(
        bounds.length == 0 || bounds.length == 2L * states * actions, "a tilt has the wrong size");
    for (double bound : bounds) Decoder.require(Double.isFinite(bound), "a tilt is not finite");
  }

  /** Whether it can tilt this law. */
  public boolean fits(Law law) {
    return (law instanceof FiniteLaw
            ? law.states().size() == states && law.actions().size() == actions
            : states == 1 && law.actions().dimension() == actions && bounds.length > 0)
        && (gains.length == 1 || gains.length == law.steps());
  }

  /** The expected next output g(x, u). */
  public double gain(int step, int state, int action) {
    return gains[gains.length == 1 ? 0 : step][state * actions + action];
  }

  /** The bounds, as the constructor takes them. The array is shared: do not change it. */
  public double[] bounds() {
    return bounds;
  }

  /** What a finite ζ adds to the mean of one action variable of a Gaussian law. */
  public double shift(int step, int action, double zeta) {
    double shift = zeta * gain(step, 0, action);
    return Math.max(bounds[2 * action], Math.min(bounds[2 * action + 1], shift));
  }

  /** Tilts a state's probabilities in place, by a finite ζ. A probability of 0 stays 0. */
  public void apply(int step, int state, double zeta, double[] probabilities) {
    double sign = Math.signum(zeta);
    double top = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < actions; u++) {
      if (probabilities[u] > 0) top = Math.max(top, sign * gain(step, state, u));
    }
    if (bounds.length > 0) {
      applyWithinBounds(step, state, zeta, top, probabilities);
      return;
    }
    double sum = 0;
    for (int u = 0; u < actions; u++) {
      probabilities[u] = weight(probabilities[u], gain(step, state, u), zeta, top);
      sum += probabilities[u];
    }
    for (int u = 0; u < actions; u++) probabilities[u] /= sum;
  }

  private static double weight(double probability, double gain, double zeta, double top) {
    double below = Math.signum(zeta) * gain - top;
    return probability > 0 && below < 0
        ? probability * Math.exp(Math.abs(zeta) * below)
        : probability;
  }

  /**
   * Cuts each probability's change at its bounds, and then scales down the rises or the falls so
   * that they balance. The first pass adds them up, and the second makes them.
   */
  private void applyWithinBounds(
      int step, int state, double zeta, double top, double[] probabilities) {
    double total = 0;
    double sum = 0;
    for (int u = 0; u < actions; u++) {
      total += probabilities[u];
      sum += weight(probabilities[u], gain(step, state, u), zeta, top);
    }
    double rises = 0;
    double falls = 0;
    for (int pass = 0; pass < 2; pass++) {
      for (int u = 0, at = 2 * state * actions; u < actions; u++, at += 2) {
        double planned = probabilities[u] / total;
        double change = weight(probabilities[u], gain(step, state, u), zeta, top) / sum - planned;
        double rise = Math.max(0, Math.min(change, bounds[at + 1] - planned));
        double fall = Math.max(0, Math.min(-change, planned - bounds[at]));
        if (pass == 0) {
          rises += rise;
          falls += fall;
        } else {
          probabilities[u] =
              planned
                  + (rises > falls ? rise * (falls / rises) : rise)
                  - (falls > rises ? fall * (rises / falls) : fall);
        }
      }
    }
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(gains.length);
    for (double[] step : gains) out.f64s(step);
    if (bounds.length > 0) out.f64s(bounds);
  }

  /** Reads what {@link #write} wrote. */
  public static Tilt read(Decoder in, int states, int actions) {
    double[][] gains = new double[in.count(Integer.BYTES)][];
    for (int i = 0; i < gains.length; i++) gains[i] = in.f64s();
    return new Tilt(
        states, actions, List.of(gains), in.remaining() > 0 ? in.f64s() : new double[0]);
  }
}
