package dev.formiga.control.solve.meanaction;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Agents with two actions, whose mean is Binomial(N, p)/N.
 *
 * <p>G(p) = E[q] + w·D(p ‖ C) is not convex, so it is searched globally: on probabilities p = sin²θ
 * for even steps of θ, in which the binomial has the same width everywhere. Each local minimum that
 * could be the best is then refined on a polynomial through E[q], with the divergence exact.
 */
final class BinomialMean implements MeanActionDistribution {
  /** Up to this many agents, the plant is modelled at every possible mean. */
  static final int MAX_EXACT = 1024;

  private static final int LAST_SAMPLE = 1024;
  private static final int STENCIL = 7;

  private final int agents;
  private final int lastNode;
  private final List<double[]> points;

  private final double[] probabilities = new double[LAST_SAMPLE + 1];
  private final double[] negativeEntropy = new double[LAST_SAMPLE + 1];
  private final BinomialRule[] rules = new BinomialRule[LAST_SAMPLE + 1];
  private final int widestStride;

  BinomialMean(int agents, double[] off, double[] on) {
    this.agents = agents;
    int last = size(agents) - 1;
    lastNode = last;
    points =
        IntStream.rangeClosed(0, last)
            .mapToObj(
                k ->
                    k == last
                        ? on
                        : IntStream.range(0, on.length)
                            .mapToDouble(i -> off[i] + (on[i] - off[i]) * k / last)
                            .toArray())
            .toList();
    double step = Math.PI / 2 / LAST_SAMPLE;
    for (int i = 0; i <= LAST_SAMPLE; i++) {
      probabilities[i] = i == LAST_SAMPLE ? 1 : Math.pow(Math.sin(i * step), 2);
      negativeEntropy[i] = divergence(probabilities[i], 0, 0);
      rules[i] = new BinomialRule(agents, probabilities[i], last);
    }
    double width = 0.5 / Math.sqrt(agents); // the binomial's std, in θ
    widestStride = Integer.highestOneBit((int) Math.max(1, Math.min(16, width / step)));
  }

  @Override
  public List<double[]> points() {
    return points;
  }

  @Override
  public void addWeights(double[] law, double[] weights) {
    new BinomialRule(agents, law[1], lastNode).addTo(weights);
  }

  @Override
  public double expect(double[] q, double[] law) {
    return new BinomialRule(agents, law[1], lastNode).expect(q);
  }

  @Override
  public double choose(
      double[] q, double[] logIdeal, double effort, AllowedLaws allowed, double[] law) {
    double[] range = allowed.secondActionRange();
    Search search = new Search(q, logIdeal, effort, range);
    search.consider(0, q[0] - effort * logIdeal[0]);
    search.consider(1, q[lastNode] - effort * logIdeal[1]);
    // Under any other p every count can happen, so one forbidden count or action rules them all
    // out.
    boolean allFinite = Double.isFinite(logIdeal[0] + logIdeal[1]);
    for (double cost : q) allFinite &= Double.isFinite(cost);
    if (allFinite && range[0] <= range[1]) search.scan();
    boolean found = Double.isFinite(search.least);
    law[0] = found ? 1 - search.best : 0;
    law[1] = found ? search.best : 0;
    return search.least;
  }

  private static double divergence(double p, double logOff, double logOn) {
    return (p > 0 ? p * (Math.log(p) - logOn) : 0)
        + (p < 1 ? (1 - p) * (Math.log(1 - p) - logOff) : 0);
  }

  private final class Search {
    private final double[] q;
    private final double logOff;
    private final double logOn;
    private final double effort;
    private final double low;
    private final double high;
    private final int stride;
    private double best;
    private double least = Double.POSITIVE_INFINITY;

    Search(double[] q, double[] logIdeal, double effort, double[] range) {
      this.q = q;
      this.logOff = logIdeal[0];
      this.logOn = logIdeal[1];
      this.effort = effort;
      this.low = range[0];
      this.high = range[1];
      this.stride = low == 0 && high == 1 ? widestStride : 1;
    }

    void consider(double p, double cost) {
      if (cost >= least || p < low || p > high) return;
      least = cost;
      best = p;
    }

    private double cost(int i) {
      return rules[i].expect(q)
          + effort
              * (negativeEntropy[i] - probabilities[i] * logOn - (1 - probabilities[i]) * logOff);
    }

    void scan() {
      double[] costs = new double[LAST_SAMPLE / stride + 1];
      for (int k = 0; k < costs.length; k++) {
        costs[k] = cost(k * stride);
        consider(probabilities[k * stride], costs[k]);
      }
      if (low > 0) refine(nearest(low));
      if (high < 1) refine(nearest(high));
      for (int k = 0; k < costs.length; k++) {
        double left = costs[k == 0 ? 1 : k - 1];
        double right = costs[k == costs.length - 1 ? k - 1 : k + 1];
        // Between samples, the cost cannot fall by more than it rises beside them.
        boolean promising = 2 * costs[k] - Math.max(left, right) <= least;
        if (costs[k] <= left && costs[k] <= right && promising)
          refine(descend(k * stride, costs[k]));
      }
    }

    private int nearest(double p) {
      return (int) Math.round(Math.asin(Math.sqrt(p)) / (Math.PI / 2) * LAST_SAMPLE);
    }

    private int descend(int start, double startCost) {
      int at = start;
      double lowest = startCost;
      for (int step = stride / 2; step > 0; step /= 2) {
        int centre = at;
        for (int i = centre - step; i <= centre + step; i += 2 * step) {
          double cost = i < 0 || i > LAST_SAMPLE ? lowest : cost(i);
          if (cost >= lowest) continue;
          lowest = cost;
          at = i;
        }
      }
      consider(probabilities[at], lowest);
      return at;
    }

    /** Bisects on G'(p) = E[q]' + w·(logit p − logit C), with E[q] in Newton's form. */
    private void refine(int at) {
      int first = Math.max(0, Math.min(LAST_SAMPLE + 1 - STENCIL, at - STENCIL / 2));
      double[] divided = new double[STENCIL];
      for (int k = 0; k < STENCIL; k++) divided[k] = rules[first + k].expect(q);
      for (int order = 1; order < STENCIL; order++) {
        for (int k = STENCIL - 1; k >= order; k--) {
          divided[k] =
              (divided[k] - divided[k - 1])
                  / (probabilities[first + k] - probabilities[first + k - order]);
        }
      }
      double left = Math.max(low, probabilities[Math.max(0, at - 1)]);
      double right = Math.min(high, probabilities[Math.min(LAST_SAMPLE, at + 1)]);
      while (left <= right) {
        double p = (left + right) / 2;
        double value = 0;
        double slope = 0;
        for (int k = STENCIL - 1; k >= 0; k--) {
          slope = slope * (p - probabilities[first + k]) + value;
          value = value * (p - probabilities[first + k]) + divided[k];
        }
        if (right - left < 1e-11) {
          consider(p, value + effort * divergence(p, logOff, logOn));
          return;
        }
        if (slope + effort * (Math.log(p / (1 - p)) - logOn + logOff) > 0) right = p;
        else left = p;
      }
    }
  }

  /** How many mean actions it has for this many agents. */
  static int size(int agents) {
    return Math.min(agents, MAX_EXACT) + 1;
  }
}
