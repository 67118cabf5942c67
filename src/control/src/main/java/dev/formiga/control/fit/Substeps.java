package dev.formiga.control.fit;

import dev.formiga.control.step.DifferentiableStep;

/**
 * How finely each step of one log is integrated. The numbers of substeps are chosen during one pass
 * of the filter. Later passes may keep them, which makes the likelihood smooth in the constants.
 * Once they are chosen, threads may share them.
 */
final class Substeps {
  /**
   * A rough pass checks the slopes too only once in so many steps. In between, a linear plant keeps
   * its number, since its rates are as fast at every step.
   */
  private static final int FULL_CHECKS = 16;

  /** A budget of substeps also allows for this many more steps, which covers a hard start. */
  private static final int SPARE_STEPS = 50;

  private final short[] counts;
  private final double error;
  private final double budget;
  private long total;

  /**
   * Starts with no number chosen.
   *
   * @param error what a step's integration may be off by
   * @param budget the most substeps that the steps may take on average
   */
  Substeps(int steps, double error, double budget) {
    counts = new short[steps];
    this.error = error;
    this.budget = budget;
  }

  /** The number of substeps for the move from a point at step t, or 0 if too many are needed. */
  int at(int t, DifferentiableStep step, double[] point, boolean isLinear) {
    if (counts[t] > 0) return counts[t];
    int before = t == 0 ? 1 : counts[t - 1];
    int least = isLinear ? before : (before + 1) / 2;
    int count;
    // The slopes must be accurate even where the plant is at rest, so a point nearby is tried too.
    if (t % FULL_CHECKS == 0 || error <= DifferentiableStep.ACCURACY)
      count = step.substepsAround(point, least, error);
    else count = isLinear ? before : step.substeps(point, least, error);
    total += count;
    if (total > budget * (t + SPARE_STEPS)) return 0;
    counts[t] = (short) count;
    return count;
  }

  /** The average number of substeps. */
  double mean() {
    return (double) total / counts.length;
  }
}
