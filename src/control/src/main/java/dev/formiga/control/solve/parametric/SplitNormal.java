package dev.formiga.control.solve.parametric;

import dev.formiga.runtime.space.Axis;
import org.apache.commons.numbers.gamma.Erfcx;

/**
 * A normal clamped to a range and split linearly between its points, as the design model does with
 * states, with the derivatives that a fit needs. It serves one thread.
 *
 * <p>The probability of a point above p_j is (G(p_j) − G(p_j+1))/h, where G(p) = E[(u − p)⁺] = (m −
 * p)⁺ + σ·ψ(|z|), with z = (m − p)/σ and ψ(z) = φ(z) − z·Φ(−z). Also ∂G/∂m = Φ(z) and ∂G/∂σ = φ(z).
 */
final class SplitNormal {
  /** Tails past this many std count as 0. */
  private static final double REACH = 8;

  private static final double PEAK = 1 / Math.sqrt(2 * Math.PI);

  final double[] probability;

  /** ∂probability/∂m. */
  final double[] byMean;

  /** ∂probability/∂ln σ. */
  final double[] byLogStd;

  private final Axis axis;

  SplitNormal(Axis axis) {
    this.axis = axis;
    probability = new double[axis.size()];
    byMean = new double[axis.size()];
    byLogStd = new double[axis.size()];
  }

  void set(double mean, double std) {
    double position = (mean - axis.min()) / axis.spacing();
    double width = std / axis.spacing();
    for (int j = 0; j < probability.length; j++) {
      double z = Math.abs(position - j) / width;
      double density = z < REACH ? PEAK * Math.exp(-z * z / 2) : 0;
      double tail =
          z < REACH ? density * Math.sqrt(Math.PI / 2) * Erfcx.value(z * Math.sqrt(0.5)) : 0;
      probability[j] = width * (density - z * tail);
      byMean[j] = (position > j ? 1 - tail : tail) / axis.spacing();
      byLogStd[j] = width * density;
    }
    differenceTwice(probability);
    differenceTwice(byMean);
    differenceTwice(byLogStd);
    double clamped = Math.max(0, Math.min(probability.length - 1, position));
    for (int j = 0; j < probability.length; j++)
      probability[j] = Math.max(0, probability[j] + Math.max(0, 1 - Math.abs(clamped - j)));
  }

  /** Turns a part of G at each point into its part of each point's probability. */
  private static void differenceTwice(double[] values) {
    double before = 0;
    for (int j = 0; j < values.length; j++) {
      double above = j + 1 < values.length ? values[j] - values[j + 1] : 0;
      values[j] = before - above;
      before = above;
    }
  }

  /**
   * Writes the probability of every combination of the parts' points, the first varying slowest.
   */
  static void product(SplitNormal[] parts, double[] law) {
    law[0] = 1;
    int size = 1;
    for (SplitNormal part : parts) {
      int points = part.probability.length;
      for (int i = size - 1; i >= 0; i--) {
        double before = law[i];
        for (int j = 0; j < points; j++) law[i * points + j] = before * part.probability[j];
      }
      size *= points;
    }
  }
}
