package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one term charges for the mean z of its output, in the method of multipliers. With a
 * multiplier λ for each step and the stiffness ρ, and d as how far z + λ/ρ is outside [low, high]:
 *
 * <pre>
 * charge = ρ·d²/2 − λ²/(2ρ);   price = ρ·d
 * </pre>
 *
 * A reference has low = high and no multipliers, and its stiffness rises to its weight.
 */
final class Penalty {
  /** The first stiffness charges so many nats for a miss as large as the output's range. */
  private static final double FIRST_NATS = 50;

  private static final double STIFFENING = 10;

  /** The levels by step, which are infinite where the term does not count. */
  final double[] low;

  final double[] high;

  /** By how much a limit may be passed at each step. */
  final double[] tolerance;

  final double weight;
  private final double firstStiffness;
  private final double[] multipliers;
  private double stiffness;

  /** What charges in its place, if classes with finite sets of states add to its output. */
  private @Nullable Shared shared;

  /** What the classes with continuous states pay for their own part of a term's output. */
  interface Shared {
    /** The other classes' part at a step. */
    double others(int t);

    double price(Penalty term, int t, double own);

    /** The price's derivative by their own part. */
    double curvature(Penalty term, int t, double own);

    /** The charge over all steps. */
    double charge(Penalty term, double[] own);
  }

  /** Takes the weight of a reference, or +∞ for a limit. */
  Penalty(int steps, double weight, double range, double effort) {
    this.weight = weight;
    low = Vectors.filled(steps, Double.NEGATIVE_INFINITY);
    high = Vectors.filled(steps, Double.POSITIVE_INFINITY);
    tolerance = Vectors.filled(steps, Double.POSITIVE_INFINITY);
    multipliers = new double[steps];
    firstStiffness = Math.min(weight, 2 * FIRST_NATS * effort / (range * range));
    stiffness = firstStiffness;
  }

  void shareWith(Shared charges) {
    shared = charges;
  }

  /** What the classes with finite sets of states add to each mean that it is given for a step. */
  double others(int t) {
    return shared == null ? 0 : shared.others(t);
  }

  boolean isLimit() {
    return Double.isInfinite(weight);
  }

  /** Whether it is a limit, or else charges its reference's whole weight. */
  boolean isInFull() {
    return isLimit() || stiffness == weight;
  }

  void stiffen() {
    stiffness = Math.min(weight, STIFFENING * stiffness);
  }

  /** Lowers the stiffness until some means are charged no more than a given amount. */
  void soften(double[] means, double most) {
    stiffness *= Math.min(1, most / Math.max(most, charge(means)));
  }

  /** Starts from what a search on a shorter stretch has found, a little less stiffly. */
  void startFrom(Penalty earlier, IntUnaryOperator earlierStep) {
    stiffness = Math.max(firstStiffness, earlier.stiffness / STIFFENING);
    Arrays.setAll(multipliers, t -> earlier.multipliers[earlierStep.applyAsInt(t)]);
  }

  /** Forgets what a search has found. */
  void reset() {
    stiffness = firstStiffness;
    Arrays.fill(multipliers, 0);
  }

  /** How far a value is above its high level, or else below its low one as a negative number. */
  double beyond(int t, double value) {
    return value - Vectors.clamp(value, low[t], high[t]);
  }

  /** How far the whole fleet's output is {@link #beyond} its levels. */
  double miss(int t, double mean) {
    return beyond(t, mean + others(t));
  }

  double price(int t, double mean) {
    if (shared != null) return shared.price(this, t, mean);
    return stiffness * beyond(t, mean + multipliers[t] / stiffness);
  }

  /** The price's derivative by the mean. */
  double curvature(int t, double mean) {
    if (shared != null) return shared.curvature(this, t, mean);
    return low[t] == high[t] || price(t, mean) != 0 ? stiffness : 0;
  }

  double charge(double[] means) {
    if (shared != null) return shared.charge(this, means);
    double sum = 0;
    for (int t = 0; t < means.length; t++) {
      double price = price(t, means[t]);
      sum += (price - multipliers[t]) * (price + multipliers[t]) / (2 * stiffness);
    }
    return sum;
  }

  /**
   * How far a limit is from settled, in tolerances. It counts a limit that is passed, and one that
   * has a price although there is room.
   */
  double residual(double[] means) {
    double most = 0;
    for (int t = 0; isLimit() && t < means.length; t++) {
      double change = Math.abs(price(t, means[t]) - multipliers[t]) / stiffness;
      most = Math.max(most, change / tolerance[t]);
    }
    return most;
  }

  /** Takes the present prices as a limit's multipliers. */
  void updateMultipliers(double[] means) {
    if (isLimit()) Arrays.setAll(multipliers, t -> price(t, means[t]));
  }

  /** The conjugate F*(p) of the term's loss at a step. */
  double conjugate(int t, double price) {
    return price == 0 ? 0 : price * ((price > 0 ? high[t] : low[t]) + price / (2 * weight));
  }
}
