package dev.formiga.control.solve.population;

import dev.formiga.control.model.population.IntervalLoss;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the least δ by which all limits must be widened for some law to meet them. Each limit is
 * widened by δ of its own tolerances.
 *
 * <p>Any law gives an upper bound on δ. Any prices give a lower one: no law pays less than the one
 * that heeds nothing but the prices, and a law that met the limits would pay at most Σ p·limit.
 * Both come from designs with a growing quadratic penalty, about limits that are widened by the
 * lower bound so far.
 */
final class LimitSearch {
  /** The precision in δ. Any limit is then known to 1 part in 50,000, or better. */
  private static final double PRECISION = 0.002;

  /**
   * A δ above 0 is found only this closely on a cycle, where great prices leave the agents so still
   * that each further digit takes many times as long. The δ that it reports is always enough.
   */
  private static final double CYCLE_PRECISION = 1;

  /** If no prices prove otherwise, a δ below this counts as met. */
  private static final double MET = 0.5;

  /** The nats of the greatest price when agents are to heed nothing else. */
  private static final double DOMINANT_PRICE = 1e12;

  /** A side whose prices are less than this share of all takes no part in a conflict. */
  private static final double NEGLIGIBLE_SHARE = 1e-4;

  private static final int MAX_ROUNDS = 28;
  private static final int STEPS_IN_A_ROUND = 20;
  private static final double GROWTH = 5;

  private final DualAscent ascent;
  private final FleetResponse fleet;
  private final Losses losses;

  /** Each term's largest tolerance, or 0 if it is no limit. */
  private final double[] units;

  private double range;
  private double lower;
  private double upper;

  LimitSearch(DualAscent ascent, Losses losses) {
    this.ascent = ascent;
    this.losses = losses;
    fleet = ascent.fleet;
    units = new double[losses.table[0].length];
    for (int s = 0; s < losses.table.length; s++) {
      for (int k = 0; k < units.length; k++) {
        Optional<IntervalLoss> limit = losses.table[s][k].limit();
        if (limit.isPresent()) units[k] = Math.max(units[k], limit.get().tolerance());
      }
    }
    for (int k = 0; k < units.length; k++) {
      Optional<IntervalLoss> limit = losses.table[losses.table.length - 1][k].limit();
      if (limit.isPresent()) range = Math.max(range, limit.get().range() / units[k]);
    }
  }

  /** Whether the present prices prove that no law meets the limits. */
  boolean provesUnmet() {
    return lowerBound() > PRECISION;
  }

  /** The δ that the present prices of the limits prove to be needed. */
  private double lowerBound() {
    double[][][] prices = ascent.prices();
    double size = 0;
    for (int k = 0; k < units.length; k++) size += paid(k, 1) + paid(k, -1);
    if (size == 0) return 0;
    double scale = DOMINANT_PRICE * ownScale() / (size * range);
    double[][][] scaled = Prices.zeros(losses.table);
    double allowed = 0;
    for (int s = 0; s < prices.length; s++) {
      for (int k = 0; k < units.length; k++) {
        if (losses.table[s][k].limit().isEmpty()) continue;
        for (int i = 0; i < prices[s][k].length; i++) scaled[s][k][i] = scale * prices[s][k][i];
        allowed += losses.table[s][k].conjugate(prices[s][k]);
      }
    }
    return (fleet.lowerBoundAt(scaled, scale) / scale - allowed) / size;
  }

  private double ownScale() {
    return Math.max(fleet.leastOwnEffort(), fleet.ownCostRange());
  }

  /** The sum of a term's prices that have one sign, each for one tolerance. */
  private double paid(int term, int sign) {
    double sum = 0;
    for (double[][] stage : ascent.prices()) {
      for (double price : stage[term]) sum += Math.max(0, sign * price);
    }
    return sum * units[term];
  }

  /** Throws if no law meets the limits. It leaves the ascent at other prices and losses. */
  void refuseIfUnmet() {
    search(losses.table.length - 1, false);
    if (upper <= MET && lower <= PRECISION) return;
    throw new UnmetLimitsException(this::firstUnmetStage, fleet.span.isCycle(), relaxations());
  }

  private int firstUnmetStage() {
    int last = losses.table.length - 1;
    int met = -1;
    while (last - met > 1) {
      int middle = (met + last) / 2;
      search(middle, true);
      if (upper <= MET && lower <= PRECISION) met = middle;
      else last = middle;
    }
    return last;
  }

  private List<UnmetLimitsException.Relaxation> relaxations() {
    double all = 0;
    for (int k = 0; k < units.length; k++) all += paid(k, 1) + paid(k, -1);
    List<UnmetLimitsException.Relaxation> sides = new ArrayList<>();
    double delta = Math.max(upper - PRECISION, lower);
    for (int k = 0; k < units.length; k++) {
      for (int sign : new int[] {-1, 1}) {
        if (paid(k, sign) > NEGLIGIBLE_SHARE * all)
          sides.add(new UnmetLimitsException.Relaxation(k, sign * delta * units[k]));
      }
    }
    return sides;
  }

  /**
   * Narrows the bounds on δ, for the limits up to a stage.
   *
   * @param onlyWhetherMet whether to stop as soon as δ is known to be above 0
   */
  private void search(int lastStage, boolean onlyWhetherMet) {
    double effort = ownScale();
    ascent.restart(penalties(lastStage, 0, 0), Prices.zeros(losses.table), effort);
    lower = 0;
    upper = upperBound(lastStage);
    double precision = fleet.span.isCycle() ? CYCLE_PRECISION : PRECISION;
    double weight = effort / (range * upper);
    for (int round = 0; round < MAX_ROUNDS; round++, weight *= GROWTH) {
      boolean known =
          lower > PRECISION ? onlyWhetherMet || upper - lower <= precision : upper <= PRECISION;
      if (known) return;
      ascent.restart(penalties(lastStage, lower, weight), ascent.prices(), effort);
      for (int i = 0; i < STEPS_IN_A_ROUND && ascent.gap() > 1e-3 * ascent.loss(); i++) {
        if (!ascent.newtonStep(0.01, 50)) break;
        upper = Math.min(upper, upperBound(lastStage));
      }
      lower = Math.max(lower, lowerBound());
    }
  }

  /**
   * The limits up to a stage, widened by δ, as penalties of a weight for each squared tolerance.
   */
  private Losses penalties(int lastStage, double delta, double weight) {
    return losses.limitsOnly(
        (limit, s, k) ->
            s > lastStage || weight == 0
                ? IntervalLoss.free(limit.size())
                : limit
                    .narrowed(-delta * units[k], -delta * units[k])
                    .softened(weight / (units[k] * units[k])));
  }

  /** The δ with which the present law meets the limits up to a stage. */
  private double upperBound(int lastStage) {
    double most = 0;
    for (int s = 0; s <= lastStage; s++) {
      for (int k = 0; k < units.length; k++) {
        Optional<IntervalLoss> limit = losses.table[s][k].limit();
        if (limit.isPresent())
          most = Math.max(most, limit.get().distance(ascent.measured[s][k]) / units[k]);
      }
    }
    return most;
  }
}
