package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.numerics.Vectors;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/**
 * E[q(k/N)] for k ~ Binomial(N, p), as weights on q at evenly spaced nodes. With a node for every k
 * it is exact. With fewer, q is interpolated, so the work does not grow with N.
 */
final class BinomialRule {
  private final int first;
  private final double[] weights;

  /** The rule on nodes 0 to {@code last}, which stand for means 0 to 1. */
  BinomialRule(int agents, double p, int last) {
    if (p <= 0 || p >= 1) {
      first = p <= 0 ? 0 : last;
      weights = new double[] {1};
      return;
    }
    double spread = Math.sqrt(agents * p * (1 - p));
    double reach = 9 * spread + 12; // beyond it lies less than 1e-18, in the Poisson regime too
    int low = (int) Math.max(0, agents * p - reach);
    int high = (int) Math.min(agents, agents * p + reach);
    double scale = (double) last / agents;
    first = last == agents ? low : Cubic.first(low * scale, last);
    weights = new double[(last == agents ? high : Cubic.first(high * scale, last) + 3) - first + 1];

    // A wide binomial is smooth, so a few counts for each std and each node stand for all of them.
    int stride = (int) Math.max(1, Math.min(spread / 4, 0.25 / scale));
    BinomialDistribution binomial = BinomialDistribution.of(agents, p);
    double probability = binomial.probability(low);
    for (long k = low; k <= high; k += stride) {
      if (last == agents) weights[(int) k - first] = probability;
      else interpolate(k * scale, last, probability * stride);
      probability =
          stride == 1
              ? probability * (agents - k) / (k + 1) * p / (1 - p)
              : binomial.probability((int) (k + stride));
    }
    double sum = Vectors.sum(weights);
    for (int i = 0; i < weights.length; i++) weights[i] /= sum;
  }

  private void interpolate(double position, int last, double probability) {
    int start = Cubic.first(position, last);
    for (int k = 0; k < 4; k++)
      weights[start + k - first] += probability * Cubic.weight(k, position - start);
  }

  double expect(double[] q) {
    double even = 0;
    double odd = 0;
    int i = 0;
    for (; i + 1 < weights.length; i += 2) {
      even += weights[i] * q[first + i];
      odd += weights[i + 1] * q[first + i + 1];
    }
    return (i < weights.length ? even + weights[i] * q[first + i] : even) + odd;
  }

  void addTo(double[] out) {
    for (int i = 0; i < weights.length; i++) out[first + i] += weights[i];
  }
}
