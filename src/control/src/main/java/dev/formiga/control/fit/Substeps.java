package dev.formiga.control.fit;

import dev.formiga.control.step.DifferentiableStep;

/**
 * How finely each step of one log is integrated. The numbers of substeps are chosen during one pass
 * of the filter. Later passes may keep them, which makes the likelihood smooth in the constants.
 * Once they are chosen, threads may share them.
 */
final class Substeps {
  /** The rates of a linear plant are as fast at every step, so they are checked only this often. */
  private static final int LINEAR_CHECKS = 16;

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
    int count =
        isLinear && t % LINEAR_CHECKS != 0 && error > DifferentiableStep.ACCURACY
            ? before
            : step.substeps(point, isLinear ? before : (before + 1) / 2, error);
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
