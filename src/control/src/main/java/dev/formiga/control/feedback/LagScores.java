package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;

/**
 * Scores each lag d of a meter by how well its readings fit
 *
 * <pre>
 * reading_t − reading_{t−1} = (the change that the model predicted d steps before) + drift
 * </pre>
 *
 * <p>If the lag may jitter between d and d + 1, a reading may miss any part of that change, which
 * the next reading must then show.
 */
final class LagScores {
  /** The weight of the newest error in a score. */
  static final double RATE = 0.03;

  /** The same in the drift. */
  private static final double DRIFT_RATE = 0.15;

  /** Another lag takes over when its score is below this share of the present one's. */
  private static final double SWITCH_RATIO = 0.7;

  /** By lag: the running mean of the errors, and the latest of them. */
  final double[] drifts;

  final double[] errors;

  /** The lag that fits best. */
  int lag;

  private final boolean jitters;

  /** The mean square of each error's change, since any lag fits a smooth error. */
  private final double[] scores;

  private final double[] missed;

  LagScores(int lags, boolean jitters) {
    this.jitters = jitters;
    drifts = new double[lags];
    errors = new double[lags];
    scores = new double[lags];
    missed = new double[lags];
  }

  /**
   * Scores the difference between the readings of two steps in a row.
   *
   * @param changes the predicted changes, newest first
   * @param outlier the most that an error adds to the drift, unless the one before went further the
   *     same way. A score also counts any error that the changes could have caused, so that it can
   *     tell the lags apart while the fleet swings
   * @param chance the difference of scores that proves nothing
   */
  void observe(double change, double[] changes, double outlier, double chance) {
    double largest = outlier;
    for (double each : changes) largest = Math.max(largest, 2 * Math.abs(each));
    int best = 0;
    for (int d = 0; d < changes.length; d++) {
      double surprise = change - changes[d] - drifts[d] - missed[d];
      if (jitters)
        missed[d] = Vectors.clamp(-surprise, Math.min(0, changes[d]), Math.max(0, changes[d]));
      double error = Vectors.clamp(surprise + missed[d], -largest, largest);
      double repeated = Math.max(outlier, Math.signum(error) * errors[d]);
      drifts[d] += DRIFT_RATE * Vectors.clamp(error, -repeated, repeated);
      double jump = error - errors[d];
      errors[d] = error;
      scores[d] += RATE * (jump * jump - scores[d]);
      if (scores[d] < scores[best]) best = d;
    }
    if (scores[best] + chance < SWITCH_RATIO * scores[lag]) lag = best;
  }

  /** The score of {@link #lag}. The lower it is, the better that lag fits. */
  double score() {
    return scores[lag];
  }
}
