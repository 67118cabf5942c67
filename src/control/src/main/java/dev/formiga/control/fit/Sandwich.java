package dev.formiga.control.fit;

import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;

/**
 * The variance of an estimate as the log itself shows it, which holds even where the model's noises
 * are wrong. The estimate's error is a sum with one term for each step: the inverse curvature times
 * that step's gradient. The sum's variance is the mean square of the terms' projections on the
 * slowest cosines, which allows for correlated steps. With ν cosines, the error over its standard
 * error has Student's distribution with ν degrees of freedom.
 *
 * @param cosines ν
 */
record Sandwich(double variance, int cosines) {
  /** More cosines would narrow an interval by under 6%, and might miss a slow drift. */
  private static final int MAX_COSINES = 20;

  private static final int MIN_COSINES = 3;

  /** Each cosine needs this many independent steps, or it varies as fast as the errors do. */
  private static final double STEPS_FOR_EACH = 4;

  /** A right model's variance is rejected with this chance. */
  private static final double LEVEL = 0.002;

  /** Takes each step's term of the error, in order. */
  static Sandwich of(double[] terms) {
    int steps = terms.length;
    double lagged = 0;
    for (int t = 1; t < steps; t++) lagged += terms[t] * terms[t - 1];
    double correlation = lagged > 0 ? lagged / StatUtils.sumSq(terms) : 0;
    double independent = steps * (1 - correlation) / (1 + correlation);
    int cosines = (int) Math.max(MIN_COSINES, Math.min(MAX_COSINES, independent / STEPS_FOR_EACH));
    double[] projections = new double[cosines];
    for (int t = 0; t < steps; t++) {
      // Chebyshev's recurrence gives cos(jθ) from the two before it.
      double first = Math.cos(Math.PI * (t + 0.5) / steps);
      double before = 1;
      double cosine = first;
      for (int j = 0; j < cosines; j++) {
        projections[j] += cosine * terms[t];
        double next = 2 * first * cosine - before;
        before = cosine;
        cosine = next;
      }
    }
    return new Sandwich(2 * StatUtils.sumSq(projections) / cosines, cosines);
  }

  /** Whether it exceeds the model's variance for a sum of normal terms by more than chance. */
  boolean refutes(double modelVariance) {
    return ChiSquaredDistribution.of(cosines)
            .survivalProbability(cosines * variance / modelVariance)
        < LEVEL;
  }
}
