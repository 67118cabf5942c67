package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.IntervalLoss;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * One term in a {@link FeatureSharing}, as each kind of class sees it. With F as its loss, the
 * finite classes pay for their part x, and the continuous ones for their new part z′:
 *
 * <pre>
 * min over y of F(y) + (x + z + h·λ − y)²/(2h), whose slope in x is p;   p·z′ + (z′ − z)²/(2h)
 * </pre>
 */
final class SplitTerm implements Penalty.Shared {
  /** The first prices are raised by this share of the one that costs a step of the plan. */
  private static final double PROBE = 0.01;

  /** The first h lies within this factor of the usual slope. */
  private static final double FIRST_SPREAD = 100;

  /** It stays above this share of the usual slope. */
  private static final double LEAST_SLOPE = 1e-12;

  final Penalty penalty;

  /** By step: p and λ. */
  final double[] prices;

  final double[] multipliers;

  private final double range;

  /** The slope at which a price that costs one step of the plan moves z over the output's range. */
  private final double usualSlope;

  /** By step: x and z. */
  private final double[] others;

  private final double[] own;

  /** The prices p when the weights last had their starts. */
  private final double[] atStarts;

  /** h. */
  private double slope;

  /**
   * Takes over a term's charge, at first with prices that are a little above the given ones.
   *
   * @param own the continuous classes' part of its output at those prices
   * @param stepCost about what one step of the plan costs
   */
  SplitTerm(TermLevels levels, double[] own, double[] prices, double stepCost) {
    penalty = levels.penalty;
    range = levels.range();
    usualSlope = range * range / stepCost;
    slope = usualSlope;
    this.own = own.clone();
    others = new double[own.length];
    multipliers = prices.clone();
    atStarts = prices.clone();
    this.prices = new double[own.length];
    Arrays.setAll(this.prices, t -> prices[t] + PROBE * stepCost / range);
    penalty.shareWith(this);
  }

  /** Sets h to the slope that the continuous classes have shown at those first prices. */
  void fitSlope(double[] probed) {
    double[] meanChange = new double[own.length];
    double[] priceChange = new double[own.length];
    Vectors.combine(probed, -1, own, meanChange);
    Arrays.setAll(priceChange, t -> price(penalty, t, probed[t]) - multipliers[t]);
    slope =
        Vectors.clamp(
            Vectors.norm(meanChange) / Vectors.norm(priceChange),
            usualSlope / FIRST_SPREAD,
            usualSlope * FIRST_SPREAD);
  }

  /** Multiplies h by a factor. */
  void scaleSlope(double factor) {
    slope = Math.max(slope * factor, LEAST_SLOPE * usualSlope);
  }

  /** What the finite classes pay for x at a step. */
  IntervalLoss loss(int t) {
    double shift = own[t] + slope * multipliers[t];
    return IntervalLoss.limit(
            new double[] {penalty.low[t] - shift},
            new double[] {penalty.high[t] - shift},
            new double[] {Math.min(penalty.tolerance[t], range)},
            range)
        .softened(1 / (slope + 1 / penalty.weight));
  }

  /** Takes over the finite classes' x and p at each step. */
  void takeFinitePart(IntToDoubleFunction means, IntToDoubleFunction paid) {
    Arrays.setAll(others, means);
    Arrays.setAll(prices, paid);
  }

  @Override
  public double others(int t) {
    return others[t];
  }

  @Override
  public double price(Penalty term, int t, double mean) {
    return prices[t] + (mean - own[t]) / slope;
  }

  @Override
  public double curvature(Penalty term, int t, double mean) {
    return 1 / slope;
  }

  @Override
  public double charge(Penalty term, double[] means) {
    double sum = 0;
    for (int t = 0; t < means.length; t++)
      sum += (means[t] - own[t]) * (prices[t] + price(term, t, means[t])) / 2;
    return sum;
  }

  /**
   * How far a round has left the term from settled.
   *
   * @param residual how far a limit is passed, or is slack although it has a price, in tolerances
   * @param waste what a reference loses because the output is not y
   * @param loss what a reference loses in all
   * @param move Σ h·(the change in λ)² + (z′ − z)²/h, which is 0 once the search has converged
   */
  record Settling(double residual, double waste, double loss, double move) {}

  /** Takes z′ as z, and its price as λ. */
  Settling takeContinuousPart(double[] means) {
    double residual = 0;
    double squares = 0;
    double loss = 0;
    double move = 0;
    for (int t = 0; t < means.length; t++) {
      double price = price(penalty, t, means[t]);
      double fromLevel = slope * (price - multipliers[t]);
      double miss = penalty.miss(t, means[t]);
      residual =
          Math.max(residual, Math.abs(prices[t] == 0 ? miss : fromLevel) / penalty.tolerance[t]);
      squares += penalty.low[t] == penalty.high[t] ? fromLevel * fromLevel : 0;
      loss += miss * miss;
      move += (fromLevel * fromLevel + Math.pow(means[t] - own[t], 2)) / slope;
      own[t] = means[t];
      multipliers[t] = price;
    }
    return penalty.isLimit()
        ? new Settling(residual, 0, 0, move)
        : new Settling(0, penalty.weight * squares / 2, penalty.weight * loss / 2, move);
  }

  /** The most by which λ has changed since {@link #noteStarts}, times the output's range. */
  double drift() {
    double most = 0;
    for (int t = 0; t < own.length; t++)
      most = Math.max(most, Math.abs(multipliers[t] - atStarts[t]));
    return most * range;
  }

  /** Notes that the weights have had their starts at the present prices. */
  void noteStarts() {
    System.arraycopy(prices, 0, atStarts, 0, atStarts.length);
  }

  boolean isBeyondReason(double cost) {
    return PlanSearch.isBeyondReason(multipliers, range, cost);
  }
}
