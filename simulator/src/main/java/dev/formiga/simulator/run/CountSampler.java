package dev.formiga.simulator.run;

import dev.formiga.simulator.context.QuickLog;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Binomial and multinomial draws, in a time that does not grow with the number of trials. */
public final class CountSampler {
  /** Below this mean, inversion is quicker than rejection, and rejection is not valid. */
  private static final double SMALL_MEAN = 10;

  private static final double THIRD = 1.0 / 3;
  private static final double HALF_LOG_TWO_PI = 0.5 * Math.log(2 * Math.PI);
  private static final double[] LOG_FACTORIALS = new double[2048];

  static {
    for (int k = 2; k < LOG_FACTORIALS.length; k++)
      LOG_FACTORIALS[k] = LOG_FACTORIALS[k - 1] + Math.log(k);
  }

  private CountSampler() {}

  /**
   * Spreads n trials over the first {@code size} outcomes, by weights of which some are above 0.
   */
  public static void multinomial(
      int n, double[] weights, int size, RandomGenerator random, int[] counts) {
    Arrays.fill(counts, 0, size, 0);
    double rest = 0;
    int last = 0;
    for (int i = 0; i < size; i++) {
      rest += weights[i];
      if (weights[i] > 0) last = i;
    }
    int left = n;
    int first = 0;
    for (; first < last && left > 3; first++) {
      counts[first] =
          binomial(
              left,
              rest > weights[first] ? weights[first] / rest : weights[first] > 0 ? 1 : 0,
              random);
      left -= counts[first];
      rest -= weights[first];
    }
    for (; first < last && left > 0; left--) {
      double target = random.nextDouble() * rest;
      int i = first;
      for (; i < last && !(weights[i] > 0 && target < weights[i]); i++) target -= weights[i];
      counts[i]++;
    }
    counts[last] += left;
  }

  /** Draws the number of successes in n trials of probability p. */
  static int binomial(int n, double p, RandomGenerator random) {
    double rare = p > 0.5 ? 1 - p : p;
    int rareOutcomes =
        n == 0 || !(rare > 0)
            ? 0
            : n * rare < SMALL_MEAN ? invert(n, rare, random) : reject(n, rare, random);
    return p > 0.5 ? n - rareOutcomes : rareOutcomes;
  }

  /** Draws by inversion, with P(0) = qⁿ and P(k) = P(k − 1)·(n + 1 − k)/k·p/q. */
  private static int invert(int n, double p, RandomGenerator random) {
    double odds = p / (1 - p);
    double none = Math.exp(n * (p < 1e-4 ? Math.log1p(-p) : QuickLog.of(1 - p)));
    while (true) {
      double left = random.nextDouble();
      double probability = none;
      for (int k = 0; k <= n && probability > 0; k++) {
        left -= probability;
        if (left < 0) return k;
        probability *= odds * (n - k) / (k + 1);
      }
    }
  }

  /** Transformed rejection with a squeeze (Hörmann, 1993). */
  private static int reject(int n, double p, RandomGenerator random) {
    double deviation = Math.sqrt(n * p * (1 - p));
    double b = 1.15 + 2.53 * deviation;
    double a = -0.0873 + 0.0248 * b + 0.01 * p;
    double centre = n * p + 0.5;
    while (true) {
      double u = random.nextDouble() - 0.5;
      double v = random.nextDouble();
      double edge = 0.5 - Math.abs(u);
      double proposal = (2 * a / edge + b) * u + centre;
      if (!(proposal >= 0 && proposal < n + 1.0)) continue;
      int k = (int) proposal;
      if (edge >= 0.07 && v * b <= 0.92 * b - 4.2) return k;
      if (isUnder(
          QuickLog.of(v * (2.83 * b + 5.1) * deviation * edge * edge / (b * (a + b * edge * edge))),
          n,
          p,
          k)) return k;
    }
  }

  /**
   * Whether a height is at most ln(P(k)/P(mode)). A parabola with a known error bound decides most
   * cases without factorials.
   */
  private static boolean isUnder(double height, int n, double p, int k) {
    int mode = (int) ((n + 1.0) * p);
    double gap = Math.abs(k - mode);
    double precision = 1 / (n * p * (1 - p));
    double above = height + 0.5 * gap * gap * precision;
    double error = gap * precision * (((gap * THIRD + 0.625) * gap + THIRD / 2) * precision + 0.5);
    if ((gap + 1) * precision < 0.5 && Math.abs(above) > error) return above < 0;
    return height
        <= logFactorial(mode)
            - logFactorial(k)
            + (logFactorial(n - mode) - logFactorial(n - k))
            + (k - mode) * QuickLog.of(p / (1 - p));
  }

  /** ln k!, by Stirling's series past the table. */
  private static double logFactorial(int k) {
    if (k < LOG_FACTORIALS.length) return LOG_FACTORIALS[k];
    return (k + 0.5) * QuickLog.of(k) - k + HALF_LOG_TWO_PI + 1 / (12.0 * k);
  }
}
