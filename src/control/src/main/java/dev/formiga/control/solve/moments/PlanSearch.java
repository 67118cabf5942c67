package dev.formiga.control.solve.moments;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Improves a plan until it is the cheapest that keeps some limits, by the method of multipliers.
 * For given multipliers it takes {@linkplain SpreadStep steps of the spread}, and after each one
 * finds the best {@linkplain MeanStep means} again.
 */
final class PlanSearch {
  /** A descent ends once it promises less than this share of the cost. */
  private static final double TOLERANCE = 1e-7;

  /** Where the moments give every cost exactly, it is this share. */
  private static final double EXACT_TOLERANCE = 1e-12;

  /** Beyond so many iterations, both grow as the square of their number. */
  private static final double PATIENT_ITERATIONS = 200;

  private static final int MAX_ITERATIONS = 10_000;
  private static final int MAX_ROUNDS = 60;
  private static final int MAX_SPREAD_STEPS = 400;
  private static final int MAX_MEAN_STEPS = 10;
  private static final int HALVINGS = 6;
  private static final double SHORT_STEP = 0.2;
  private static final double FAR_BETTER = 1.4;
  private static final double LEAST_DAMPING = 0.01;
  private static final double MOST_DAMPING = 1e7;

  /**
   * At first a penalty charges at most this share of the cost, so that the plan moves gradually.
   */
  private static final double FIRST_CHARGE = 0.1;

  /** A limit is stiffened unless its residual falls to this share in a round. */
  private static final double EXPECTED_FALL = 0.25;

  /** It cannot be met if its residual stays above this share, at a price beyond all reason. */
  private static final double NO_FALL = 0.8;

  /** At such a price, the output's range costs this many times what the whole plan does. */
  private static final double BEYOND_REASON = 1e4;

  private final List<Penalty> penalties;
  private final double[] ranges;
  private final Progress progress;
  private final boolean isExact;
  private MomentPlan plan;
  private double[][] prices;
  private double meanDamping;
  private double spreadDamping;
  private int iterations;

  /** Whether the penalties have no prices from an earlier search. */
  private boolean isFresh = true;

  /** Takes a penalty and a range for each of the plan's outputs. */
  PlanSearch(MomentPlan first, List<Penalty> penalties, double[] ranges, Progress progress) {
    this.penalties = penalties;
    this.ranges = ranges;
    this.progress = progress;
    plan = first;
    prices = pricesAt(first);
    isExact =
        first.densities.isEmpty()
            && first.outputs.stream().allMatch(output -> output.isExact)
            && first.fleet.agents.stream()
                .allMatch(agent -> agent.staysNormal() && agent.hasQuadraticCosts());
  }

  MomentPlan plan() {
    return plan;
  }

  /** What one agent pays for a unit of each output, by output and step. */
  double[][] prices() {
    return prices;
  }

  /** Takes the prices that other classes pay for the plan, which differ from its own by little. */
  void takePrices(double[][] agreed) {
    prices = agreed;
  }

  /** The number of Riccati recursions so far. */
  int iterations() {
    return iterations;
  }

  /** Starts from the multipliers of a search on a shorter stretch, whose cycle repeats. */
  void startFrom(PlanSearch earlier) {
    isFresh = false;
    for (int k = 0; k < penalties.size(); k++)
      penalties.get(k).startFrom(earlier.penalties.get(k), earlier.plan.stretch::lawStep);
  }

  /** Goes back to an earlier plan, and forgets the multipliers. */
  void restartFrom(MomentPlan earlier) {
    plan = earlier;
    isFresh = true;
    penalties.forEach(Penalty::reset);
  }

  /**
   * Searches at the penalties' present levels. If it returns false, the limits cannot all be met,
   * and the plan is the one that comes nearest.
   */
  boolean run() {
    for (int k = 0; isFresh && k < penalties.size(); k++)
      penalties.get(k).soften(plan.means[k], FIRST_CHARGE * size(plan.ownCost()));
    isFresh = false;

    double[] residuals = Vectors.filled(penalties.size(), Double.POSITIVE_INFINITY);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      boolean settled = respond();
      double worst = 0;
      for (int k = 0; k < residuals.length; k++) {
        Penalty penalty = penalties.get(k);
        double residual = penalty.residual(plan.means[k]);
        if (residual > 1 && residual > NO_FALL * residuals[k] && isBeyondReason(k)) return false;
        settled &= residual <= 1 && penalty.isInFull();
        worst = Math.max(worst, residual);
        penalty.updateMultipliers(plan.means[k]);
        if (!penalty.isInFull() || residual > Math.max(1, EXPECTED_FALL * residuals[k]))
          penalty.stiffen();
        residuals[k] = residual;
      }
      progress.iterated(iterations, worst, 1);
      if (settled) return true;
    }
    throw notSettled(MAX_ROUNDS + " rounds of prices");
  }

  /** Finds the best plan for the penalties as they are, and returns whether that came to an end. */
  boolean respond() {
    boolean settled = descend();
    prices = pricesAt(plan);
    return settled;
  }

  NotConvergedException notSettled(String bound) {
    return new NotConvergedException(
        plan.fleet.location().place(),
        "the design for the objective has not converged after " + bound,
        "Raise effort, lower any weight, loosen the limits, or smooth any jump in the costs");
  }

  private boolean isBeyondReason(int k) {
    return isBeyondReason(pricesAt(plan)[k], ranges[k], size(plan.ownCost()));
  }

  /** Whether any of an output's prices is beyond all reason, for a plan that has some cost. */
  static boolean isBeyondReason(double[] prices, double range, double cost) {
    return Arrays.stream(prices).anyMatch(price -> Math.abs(price) * range > BEYOND_REASON * cost);
  }

  /** About what one step of the plan costs. */
  double stepCost() {
    return size(plan.ownCost()) / plan.steps();
  }

  /** The scale against which a change of a cost is judged. */
  double size(double cost) {
    return Math.abs(cost) + plan.fleet.effort * plan.steps();
  }

  private double tolerance() {
    double patience = 1 + Math.pow(iterations / PATIENT_ITERATIONS, 2);
    return (isExact ? EXACT_TOLERANCE : TOLERANCE) * patience * size(cost(plan));
  }

  private double[][] pricesAt(MomentPlan at) {
    double[][] all = new double[penalties.size()][at.steps()];
    for (int k = 0; k < all.length; k++) {
      for (int t = 0; t < at.steps(); t++) all[k][t] = penalties.get(k).price(t, at.means[k][t]);
    }
    return all;
  }

  private double cost(MomentPlan of) {
    double sum = of.ownCost();
    for (int k = 0; k < penalties.size(); k++) sum += penalties.get(k).charge(of.means[k]);
    return sum;
  }

  /** Lowers the cost at the present multipliers, and returns whether that came to an end. */
  private boolean descend() {
    spreadDamping = Math.min(spreadDamping, 1);
    for (int step = 0; step < MAX_SPREAD_STEPS; step++) {
      if (iterations > MAX_ITERATIONS)
        throw notSettled(Numbers.count(MAX_ITERATIONS, "step") + " of the search");
      MomentPlan relinearized = plan.relinearized();
      if (Double.isNaN(relinearized.ownCost())) return false;
      plan = withBestMeans(relinearized, MAX_MEAN_STEPS);
      double gain = cost(relinearized) - cost(plan);
      if (!(Math.max(gain, improveSpread()) >= tolerance())) return Double.isFinite(cost(plan));
    }
    return false;
  }

  /** Takes one step of the spread with as much damping as it needs, and returns what it gained. */
  private double improveSpread() {
    List<LocalCosts> costs = LocalCosts.of(plan, pricesAt(plan));
    for (; spreadDamping < MOST_DAMPING; spreadDamping = Math.max(0.5, 4 * spreadDamping)) {
      iterations++;
      SpreadStep step = new SpreadStep(plan, costs, spreadDamping);
      if (step.promised < tolerance()) return 0;
      if (Double.isNaN(step.promised)) continue;
      MomentPlan trial = step.taken();
      if (!(cost(trial) < cost(plan))) trial = withBestMeans(trial, 2);
      double gain = cost(plan) - cost(trial);
      if (!(gain > 0.1 * step.promised / (1 + spreadDamping))) continue;
      plan = trial;
      spreadDamping = spreadDamping < 0.1 ? 0 : spreadDamping / 2;
      return gain;
    }
    return 0;
  }

  private MomentPlan withBestMeans(MomentPlan first, int maxSteps) {
    MomentPlan best = first;
    meanDamping = Math.min(meanDamping, 1);
    for (int taken = 0; taken < maxSteps && !Double.isNaN(best.ownCost()); taken++) {
      iterations++;
      List<LocalCosts> costs = LocalCosts.of(best, pricesAt(best));
      MeanStep step = new MeanStep(best, costs, penalties, meanDamping, false);
      if (Double.isNaN(step.promised))
        step = new MeanStep(best, costs, penalties, meanDamping, true);
      Taken found = searchLine(step, best);
      best = found.plan;
      if (step.promised < tolerance() || meanDamping > MOST_DAMPING) break;
      if (found.share < SHORT_STEP) meanDamping = Math.max(LEAST_DAMPING, 10 * meanDamping);
      else if (found.share >= 1) meanDamping = meanDamping <= LEAST_DAMPING ? 0 : meanDamping / 10;
    }
    return best;
  }

  /** A plan, and the share of a step that led to it. */
  private record Taken(MomentPlan plan, double share) {}

  /**
   * Halves a step until it gains enough, or else leaves the plan as it is. A step that gains more
   * than it promised is doubled, since a curvature that was made convex may be too large.
   */
  private Taken searchLine(MeanStep step, MomentPlan from) {
    double before = cost(from);
    for (int k = 0; k <= HALVINGS && !Double.isNaN(step.promised); k++) {
      double share = Math.scalb(1.0, -k);
      MomentPlan trial = step.taken(share);
      if (k == 0 && before - cost(trial) > FAR_BETTER * step.promised)
        return lengthened(step, trial);
      if (cost(trial) <= before - 0.1 * share * step.promised) return new Taken(trial, share);
      if (step.promised < tolerance()) break;
    }
    return new Taken(from, 0);
  }

  private Taken lengthened(MeanStep step, MomentPlan whole) {
    Taken best = new Taken(whole, 1);
    for (int k = 1; k <= HALVINGS; k++) {
      MomentPlan longer = step.taken(2 * best.share);
      if (!(cost(longer) < cost(best.plan))) break;
      best = new Taken(longer, 2 * best.share);
    }
    return best;
  }

  /**
   * A cost that no law can beat at the penalties' levels, if the moments give every cost exactly.
   * It is what agents pay at best under the prices, less the conjugates of the terms.
   */
  OptionalDouble bound() {
    return bound(paid(), prices);
  }

  /** The same, from what agents pay at best under any prices. */
  OptionalDouble bound(OptionalDouble paid, double[][] under) {
    double bound = paid.orElse(Double.NaN);
    for (int k = 0; k < under.length; k++) {
      for (int t = 0; t < under[k].length; t++) bound -= penalties.get(k).conjugate(t, under[k][t]);
    }
    return Double.isFinite(bound) ? OptionalDouble.of(bound) : OptionalDouble.empty();
  }

  /** What agents pay at best under the prices with their own costs, if the moments are exact. */
  OptionalDouble paid() {
    if (!isExact) return OptionalDouble.empty();
    SpreadStep spread = new SpreadStep(plan, LocalCosts.of(plan, prices), 0);
    if (Double.isNaN(spread.promised)) return OptionalDouble.empty();
    MomentPlan best = spread.taken();
    double paid = best.ownCost();
    if (Double.isNaN(paid)) return OptionalDouble.empty();
    paid -= new MeanStep(best, LocalCosts.of(best, prices), List.of(), 0, false).promised;
    for (int k = 0; k < prices.length; k++) paid += Vectors.dot(prices[k], best.means[k]);
    return OptionalDouble.of(paid);
  }
}
