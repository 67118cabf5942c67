package dev.formiga.control.geometry;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/**
 * Measures of distributions, each an array of probabilities that sum to 1. In <i>mixture
 * coordinates</i> a distribution is p = (1 − Σθ, θ_1..θ_n).
 */
public final class Simplex {
  private static final double ROUNDING = 1e-9;

  private Simplex() {}

  /** The uniform distribution. */
  public static double[] uniform(int outcomes) {
    return Vectors.filled(outcomes, 1.0 / outcomes);
  }

  /** D(p ‖ q) = Σ p ln(p/q). It is +∞ if p has weight where q has none. */
  public static double divergence(double[] p, double[] q) {
    requireLength(require(q), require(p).length);
    return Vectors.divergence(p, logs(q));
  }

  /** H(p) = −Σ p ln p. */
  public static double entropy(double[] p) {
    double sum = 0;
    for (double probability : require(p)) {
      if (probability > 0) sum -= probability * Math.log(probability);
    }
    return sum;
  }

  /** The Fisher metric G = diag(1/θ) + 11ᵀ/p_0, in mixture coordinates. It has n² entries. */
  public static double[][] fisherMetric(double[] p) {
    double[][] metric = new double[require(p).length - 1][p.length - 1];
    for (int i = 0; i < metric.length; i++) {
      Arrays.fill(metric[i], 1 / p[0]);
      metric[i][i] += 1 / p[i + 1];
    }
    return metric;
  }

  /** The Fisher product Σ a·b/p of two changes of p, each of which sums to 0. It takes O(n). */
  public static double fisherProduct(double[] p, double[] a, double[] b) {
    requireLength(a, require(p).length);
    requireLength(b, p.length);
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      if (a[i] != 0 && b[i] != 0) sum += a[i] * b[i] / p[i];
    }
    return sum;
  }

  /** Returns p, or throws {@link IllegalArgumentException} if it is not a distribution. */
  static double[] require(double[] p) {
    double sum = 0;
    for (double probability : p) {
      if (!(probability >= 0))
        throw new IllegalArgumentException("a probability is " + probability);
      sum += probability;
    }
    if (Math.abs(sum - 1) <= ROUNDING) return p;
    throw new IllegalArgumentException("probabilities sum to " + sum);
  }

  static void requireLength(double[] values, int length) {
    if (values.length != length)
      throw new IllegalArgumentException(values.length + " numbers were given for " + length);
  }

  static double[] logs(double[] p) {
    return Arrays.stream(p).map(Math::log).toArray();
  }
}
