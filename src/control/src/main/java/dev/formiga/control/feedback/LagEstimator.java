package dev.formiga.control.feedback;

import java.util.Arrays;

/**
 * Estimates three things from the model's errors of prediction: their running mean, how noisy the
 * meter is, and by how many steps the readings lag. A slow meter or a late frame would otherwise
 * have each correction sent twice, and the fleet would swing. For each lag d it scores the guess
 * that
 *
 * <pre>
 * reading_t − reading_{t−1} = (the change that the model predicted d steps before) + drift
 * </pre>
 */
final class LagEstimator {
  private static final int MAX_LAG = 8;

  /** The weight of the newest error in the drift, and in a score. */
  private static final double DRIFT_RATE = 0.15;

  private static final double SCORE_RATE = 0.03;

  /** Another lag takes over when its score is below this share of the present one's. */
  private static final double SWITCH_RATIO = 0.7;

  /** Scores below this share of the largest error's square are too small to choose a lag by. */
  private static final double MIN_SCORE = 1e-4;

  /** A correlation that the running means often reach with an exact meter. */
  private static final double RANDOM_CORRELATION = -0.25;

  private static final double MIN_TRUST = 0.2;

  /** The share of the remembered noise that is kept each step. */
  private static final double NOISE_DECAY = 0.9;

  /**
   * The share of that noise that is added to the errors' variance, since a few may correlate by
   * chance.
   */
  private static final double CHANCE_VARIANCE = 0.3;

  /** The predicted changes, newest first. */
  private final double[] changes = new double[MAX_LAG + 1];

  private final double[] drifts = new double[changes.length];
  private final double[] errors = new double[changes.length];

  /** The mean square of each error's change, since any lag fits a smooth error. */
  private final double[] scores = new double[changes.length];

  private final double largest;
  private int lag;
  private double variance;
  private double covariance;

  /**
   * The variance that the fleet's own draws have lately given a step. In a small fleet they may
   * look like a lag or a noisy meter for a few steps, so the evidence for either must exceed this.
   */
  private double noise;

  /** An error counts as no more than {@code largest}, so that one outlier is soon forgotten. */
  LagEstimator(double largest) {
    this.largest = largest;
  }

  /** Notes the change of mean output that the model predicts for the step of the latest tilt. */
  void predicted(double change) {
    System.arraycopy(changes, 0, changes, 1, MAX_LAG);
    changes[0] = change;
  }

  /** Notes the variance of the change that the agents' own draws add to the latest step. */
  void scattered(double ownVariance) {
    noise = Math.max(ownVariance, NOISE_DECAY * noise);
  }

  /** The change that was last given to {@link #predicted}. */
  double latestPrediction() {
    return changes[0];
  }

  /** Learns from the difference between the readings of two steps in a row. */
  void observed(double change) {
    int best = 0;
    for (int d = 0; d < changes.length; d++) {
      double error = Math.max(-largest, Math.min(largest, change - changes[d] - drifts[d]));
      drifts[d] += DRIFT_RATE * error;
      if (d == lag) correlate(error, errors[d]);
      double jump = error - errors[d];
      errors[d] = error;
      scores[d] += SCORE_RATE * (jump * jump - scores[d]);
      if (scores[d] < scores[best]) best = d;
    }
    if (scores[best] + MIN_SCORE * largest * largest + noise < SWITCH_RATIO * scores[lag])
      lag = best;
  }

  private void correlate(double error, double before) {
    variance += SCORE_RATE * ((error * error + before * before) / 2 - variance);
    covariance += SCORE_RATE * (error * before - covariance);
  }

  /**
   * How far to move from what was expected toward a reading. A meter's noise comes back with the
   * other sign in the next error, so the errors' correlation falls from about 0 for an exact meter
   * to −½ for one that is mostly noise.
   */
  double trust() {
    double correlation = variance > 0 ? covariance / (variance + CHANCE_VARIANCE * noise) : 0;
    double doubt = (correlation - RANDOM_CORRELATION) / (-0.5 - RANDOM_CORRELATION);
    return 1 - (1 - MIN_TRUST) * Math.max(0, Math.min(1, doubt));
  }

  /** Forgets the drift, which held only while the fleet was being steered. */
  void interrupt() {
    Arrays.fill(drifts, 0);
  }

  /** By how much the fleet's output rises faster than the model's in a step. */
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
