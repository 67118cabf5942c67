package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/**
 * Estimates three things from the model's errors of prediction: their running mean, how noisy the
 * meter is, and by how many steps the readings lag. A slow meter or a late frame would otherwise
 * have each correction sent twice, and the fleet would swing.
 *
 * <p>A meter that samples just as the agents switch has no steady lag: a reading may be from before
 * the switch or after it. Its readings get the least trust, at which a lag that is wrong by one
 * step does no harm.
 */
final class LagEstimator {
  private static final int MAX_LAG = 8;

  /**
   * A lag that jitters fits any readings better. It is believed when its score falls below the
   * first of these shares of a steady lag's, and until it rises above the second.
   */
  private static final double JITTER_BEGINS = 0.45;

  private static final double JITTER_ENDS = 0.9;

  /**
   * Jitter makes errors about as large as the predicted changes. A score below this share of their
   * mean square comes from a fleet that responds a little less than its model.
   */
  private static final double JITTER_SIZE = 0.15;

  /** Among lags that jitter, scores differ by chance by up to this share of a steady lag's. */
  private static final double JITTER_CHANCE = 0.5;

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

  private final LagScores steady = new LagScores(changes.length, false);
  private final LagScores jittering = new LagScores(changes.length, true);
  private final double largest;
  private boolean jitters;
  private double squaredChange;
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
    int lag = lag();
    double before = limited(steady.errors[lag]);
    double chance = MIN_SCORE * largest * largest + noise;
    steady.observe(change, changes, largest, chance);
    jittering.observe(change, changes, largest, chance + JITTER_CHANCE * steady.score());
    correlate(limited(steady.errors[lag]), before);
    squaredChange += LagScores.RATE * (changes[lag] * changes[lag] - squaredChange);
    jitters =
        jitters
            ? jittering.score() + chance < JITTER_ENDS * steady.score()
            : jittering.score() + chance < JITTER_BEGINS * steady.score()
                && steady.score() > JITTER_SIZE * squaredChange;
  }

  private double limited(double error) {
    return Vectors.clamp(error, -largest, largest);
  }

  private int lag() {
    return jitters ? jittering.lag : steady.lag;
  }

  private void correlate(double error, double before) {
    variance += LagScores.RATE * ((error * error + before * before) / 2 - variance);
    covariance += LagScores.RATE * (error * before - covariance);
  }

  /**
   * How far to move from what was expected toward a reading. A meter's noise comes back with the
   * other sign in the next error, so the errors' correlation falls from about 0 for an exact meter
   * to −½ for one that is mostly noise.
   */
  double trust() {
    if (jitters) return MIN_TRUST;
    double correlation = variance > 0 ? covariance / (variance + CHANCE_VARIANCE * noise) : 0;
    double doubt = (correlation - RANDOM_CORRELATION) / (-0.5 - RANDOM_CORRELATION);
    return 1 - (1 - MIN_TRUST) * Vectors.clamp(doubt, 0, 1);
  }

  /** Forgets the drift, which held only while the fleet was being steered. */
  void interrupt() {
    Arrays.fill(steady.drifts, 0);
    Arrays.fill(jittering.drifts, 0);
  }

  /** By how much the fleet's output rises faster than the model's in a step. */
  double drift() {
    return steady.drifts[lag()];
  }

  /** The change that has been ordered, and that the latest reading does not show yet. */
  double pending() {
    double sum = 0;
    for (int d = 0; d < lag(); d++) sum += changes[d] + drift();
    return sum;
  }
}
