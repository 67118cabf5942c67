package dev.formiga.fleet.feedback;

import java.util.Arrays;

/**
 * What the model's errors of prediction have taught: their running mean, and by how many steps the
 * readings lag. A slow meter or a late frame would otherwise have each correction sent twice, and
 * the fleet would swing. For each lag d it scores the guess that
 *
 * <pre>
 * reading_t − reading_{t−1} = (the change that the model predicted d steps before) + drift
 * </pre>
 */
final class Surprises {
  static final int MOST_LAG = 8;

  /** The weight of the newest error in the drift, and in a score. */
  private static final double DRIFT_RATE = 0.15;

  private static final double SCORE_RATE = 0.03;

  /** Another lag takes over when its score is below this share of the present one's. */
  private static final double BETTER = 0.8;

  /** The predicted changes, newest first. */
  private final double[] changes = new double[MOST_LAG + 1];

  private final double[] drifts = new double[changes.length];
  private final double[] scores = new double[changes.length];
  private final double largest;
  private int lag;

  /**
   * An error counts as no more than {@code largest}, so that one wild reading is soon forgotten.
   */
  Surprises(double largest) {
    this.largest = largest;
  }

  /** Notes the change of mean output that the model predicts for the step just guided. */
  void predicted(double change) {
    System.arraycopy(changes, 0, changes, 1, MOST_LAG);
    changes[0] = change;
  }

  /** Learns from the difference between the readings of two steps in a row. */
  void observed(double change) {
    int best = 0;
    for (int d = 0; d < changes.length; d++) {
      double error = Math.max(-largest, Math.min(largest, change - changes[d] - drifts[d]));
      drifts[d] += DRIFT_RATE * error;
      scores[d] += SCORE_RATE * (error * error - scores[d]);
      if (scores[d] < scores[best]) best = d;
    }
    if (scores[best] < BETTER * scores[lag]) lag = best;
  }

  /** Forgets the drift, which held only while the fleet was being steered. */
  void interrupt() {
    Arrays.fill(drifts, 0);
  }

  /** By how much the fleet's output outruns the model's in a step. */
  double drift() {
    return drifts[lag];
  }

  /** The change that has been ordered, and that the latest reading does not show yet. */
  double pending() {
    double sum = 0;
    for (int d = 0; d < lag; d++) sum += changes[d] + drifts[lag];
    return sum;
  }
}
