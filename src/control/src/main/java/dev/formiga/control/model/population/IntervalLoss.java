package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * F(z) = weight/2 · Σ (distance of z from [min, max])². Tracking and congestion have min = max. A
 * limit has an infinite weight. F*(p) = Σ p·(max if p &gt; 0, min if p &lt; 0) + p²/(2·weight).
 */
public final class IntervalLoss implements MoveLoss {
  /** The loss at a move that does not count. It has no prices. */
  public static final MoveLoss NONE = free(0);

  private static final Continuation FOR_A_MEAN = new Continuation(0.003, 4, false, 1e-4, 0.1, 200);
  private static final Continuation FOR_OTHERS = new Continuation(0.01, 3, true, 0.01, 0.01, 50);

  /** The nats that the first prices may charge along one path. */
  private static final double FIRST_PATH_COST = 100;

  /** A price of fewer nats than this goes straight to 0 when its limit is slack. */
  private static final double NEGLIGIBLE_NATS = 1e-3;

  private final double[] min;
  private final double[] max;
  private final double weight;
  private final double range;

  /** By how much each number may pass a limit. It is empty for a loss that has a single level. */
  private final double[] tolerance;

  private IntervalLoss(
      double[] min, double[] max, double weight, double range, double[] tolerance) {
    this.min = min;
    this.max = max;
    this.weight = weight;
    this.range = range;
    this.tolerance = tolerance;
  }

  /**
   * The loss weight/2 · Σ (z − level)².
   *
   * @param range the most by which two agents can differ in what they add to a number
   */
  public static IntervalLoss quadratic(double[] level, double weight, double range) {
    return new IntervalLoss(level, level, weight, range, new double[0]);
  }

  /**
   * The limit min ≤ z ≤ max, where either may be infinite.
   *
   * @param tolerance by how much the plan may pass it, above 0
   * @param range the most by which two agents can differ in what they add to a number
   */
  public static IntervalLoss limit(double[] min, double[] max, double[] tolerance, double range) {
    return new IntervalLoss(min, max, Double.POSITIVE_INFINITY, range, tolerance);
  }

  /** The loss of 0, whose prices stay at 0. */
  public static IntervalLoss free(int size) {
    return new IntervalLoss(
        Vectors.filled(size, Double.NEGATIVE_INFINITY),
        Vectors.filled(size, Double.POSITIVE_INFINITY),
        1,
        1,
        Vectors.filled(size, 1));
  }

  /** This limit with its min raised by one margin and its max lowered by another. */
  public IntervalLoss narrowed(double aboveMin, double belowMax) {
    return new IntervalLoss(
        Arrays.stream(min).map(level -> level + aboveMin).toArray(),
        Arrays.stream(max).map(level -> level - belowMax).toArray(),
        weight,
        range,
        tolerance);
  }

  /** This limit with no tolerance above the given one. */
  public IntervalLoss withToleranceUpTo(double most) {
    return new IntervalLoss(
        min,
        max,
        weight,
        range,
        Arrays.stream(tolerance).map(own -> Math.min(own, most)).toArray());
  }

  /** The least room between a min and its max, which is below 0 if they have crossed. */
  public double width() {
    return IntStream.range(0, min.length)
        .mapToDouble(i -> max[i] - min[i])
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** This limit as a penalty of a finite weight. */
  public IntervalLoss softened(double finiteWeight) {
    return new IntervalLoss(min, max, finiteWeight, range, tolerance);
  }

  @Override
  public Optional<IntervalLoss> limit() {
    return Double.isInfinite(weight) ? Optional.of(this) : Optional.empty();
  }

  @Override
  public Continuation continuation() {
    return size() == 1 && tolerance.length == 0 ? FOR_A_MEAN : FOR_OTHERS;
  }

  @Override
  public int size() {
    return min.length;
  }

  @Override
  public double range() {
    return range;
  }

  /** The least value of a number that costs nothing, or −∞. */
  public double min(int i) {
    return min[i];
  }

  /** The greatest value of a number that costs nothing, or +∞. */
  public double max(int i) {
    return max[i];
  }

  /** The weight, which is +∞ for a limit. */
  public double weight() {
    return weight;
  }

  /** By how much a number may pass this limit. */
  public double tolerance(int i) {
    return tolerance[i];
  }

  /** The largest tolerance of this limit. */
  public double tolerance() {
    return Arrays.stream(tolerance).max().orElse(0);
  }

  /** How far a number is above its max, or less than 0 by how far it is below its min. */
  public double beyond(int i, double measured) {
    return measured - Vectors.clamp(measured, min[i], max[i]);
  }

  private double distance(int i, double measured) {
    return Math.max(0, Math.max(measured - max[i], min[i] - measured));
  }

  /** How far the statistic lies outside the interval, at worst. */
  public double distance(double[] measured) {
    double most = 0;
    for (int i = 0; i < measured.length; i++) most = Math.max(most, distance(i, measured[i]));
    return most;
  }

  /** How far this limit is broken at worst, in tolerances. Up to 1 it counts as met. */
  public double excess(double[] measured) {
    double most = 0;
    for (int i = 0; i < measured.length; i++)
      most = Math.max(most, distance(i, measured[i]) / tolerance[i]);
    return most;
  }

  /** What a plan saves by passing this limit, to first order at these prices. */
  public double saving(double[] prices, double[] measured) {
    double sum = 0;
    for (int i = 0; i < prices.length; i++) sum += Math.abs(prices[i]) * distance(i, measured[i]);
    return sum;
  }

  @Override
  public double loss(double[] measured) {
    if (Double.isInfinite(weight)) return 0;
    double squares = 0;
    for (int i = 0; i < measured.length; i++) {
      double distance = distance(i, measured[i]);
      squares += distance * distance;
    }
    return weight / 2 * squares;
  }

  @Override
  public double roundingLoss() {
    double error = range * Math.ulp(0.5f);
    return tolerance.length > 0 ? 0 : size() * weight / 2 * error * error;
  }

  /** The size of a share is that of its max, and no less than an even share. */
  @Override
  public double envelope(
      double[] measured, double[] multipliers, double stiffness, double[] prices) {
    double sum = 0;
    for (int i = 0; i < prices.length; i++) {
      double rho = stiffness / (range * range * Vectors.clamp(max[i], 1.0 / size(), 1));
      double beyond = beyond(i, measured[i] + multipliers[i] / rho);
      prices[i] = beyond / (1 / rho + 1 / weight);
      sum += (prices[i] * beyond - multipliers[i] * multipliers[i] / rho) / 2;
    }
    return sum;
  }

  @Override
  public double conjugate(double[] prices) {
    double sum = 0;
    for (int i = 0; i < prices.length; i++) {
      double price = prices[i];
      if (price != 0) sum += price * ((price > 0 ? max[i] : min[i]) + price / (2 * weight));
    }
    return sum;
  }

  @Override
  public double startingEffort(double[] measured) {
    return Double.isInfinite(weight) ? 0 : weight * range * distance(measured) / FIRST_PATH_COST;
  }

  /**
   * A limit's price that is 0 stays there while the limit is slack. One that is heading for 0 gets
   * the curvature that would stop it there, as in affine scaling. A single quadratic mean needs no
   * damping, which would only slow it.
   */
  @Override
  public void linearize(
      double[] prices, double[] measured, double effort, double damping, Linearization rows) {
    double nat = effort / range;
    double resistance = continuation().equals(FOR_A_MEAN) ? 0 : damping / nat;
    for (int i = 0; i < prices.length; i++) {
      double price = prices[i];
      double z = measured[i];
      double side = price != 0 ? Math.signum(price) : z > max[i] ? 1 : z < min[i] ? -1 : 0;
      double slope = z - (side > 0 ? max[i] : min[i]) - price / weight;
      boolean hasKink = min[i] < max[i];
      boolean falls = hasKink && slope * price < 0;
      boolean rests = hasKink && (side == 0 || (falls && Math.abs(price) < NEGLIGIBLE_NATS * nat));
      rows.mass[i] = z;
      rows.side[i] = !hasKink ? Float.NaN : rests ? 0 : (float) side;
      rows.gradient[i] = rests ? 0 : slope;
      rows.diagonal[i] =
          rests
              ? Double.POSITIVE_INFINITY
              : 1 / weight
                  + resistance
                      * (Math.abs(slope)
                          + (size() > 1 ? z : 0)
                          + (tolerance.length > 0 ? tolerance[i] : 0))
                  + (falls ? -slope / price : 0);
    }
  }
}
