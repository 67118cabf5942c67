package dev.formiga.control.solve.moments;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.solve.population.FinitePlan;
import dev.formiga.control.solve.population.WeightDescent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Goes on from a {@link SharingSearch}, with the finite classes kept to their features. Their cost
 * is not convex in the weights, so here they take the terms themselves, and the continuous classes
 * follow. For each {@linkplain SplitTerm term}, let z be the continuous classes' part of its
 * output, λ its multiplier, and h a guess at how fast z falls as its price rises. In each round:
 *
 * <ol>
 *   <li>The finite classes improve their weights as if the others would give z − h·(p − λ) at a
 *       price p. That decides p.
 *   <li>The continuous classes pay p, and a charge for moving away from z.
 *   <li>Their new part becomes z, and its price becomes λ.
 * </ol>
 */
final class FeatureSharing {
  /** Progress is judged after so many rounds at a time. */
  private static final int WINDOW = 10;

  /** It may end once those rounds gain no more than this share of the cost. */
  private static final double LAST_GAIN = 1e-5;

  /** Unless they cut the residual to this share, h is multiplied by the other. */
  private static final double PROGRESS = 0.5;

  private static final double SHRINKING = 0.25;

  private static final int MAX_WEIGHT_STEPS = 10;

  /** A round takes no more steps after one that gains this share of what the last round moved. */
  private static final double STEP_GAIN = 0.01;

  private static final int MAX_RESTARTS = 10;

  /** Weights from a new start are taken if they gain this share of the cost. */
  private static final double RESTART_GAIN = 1e-4;

  /** After starts that gain less, prices must change by this factor more before the next. */
  private static final double PATIENCE = 4;

  private final PlanSearch continuous;
  private final FinitePlan finite;
  private final Progress progress;
  private final List<SplitTerm> terms = new ArrayList<>();
  private final List<IntFunction<IntervalLoss>> losses = new ArrayList<>();
  private final WeightDescent weights;
  private int restarts;

  /** The change of a price that calls for new starts, in costs of one step. */
  private double restartDrift = 1;

  /** Takes the levels of each priced term, and a plan in which all classes are free. */
  FeatureSharing(
      PlanSearch continuous, FinitePlan finite, List<TermLevels> levels, Progress progress) {
    this.continuous = continuous;
    this.finite = finite;
    this.progress = progress;
    MomentPlan free = continuous.plan();
    double[][] prices = continuous.prices();
    for (int k = 0; k < levels.size(); k++) {
      terms.add(new SplitTerm(levels.get(k), free.means[k], prices[k], continuous.stepCost()));
      losses.add(terms.get(k)::loss);
    }
    continuous.respond();
    for (int k = 0; k < terms.size(); k++) terms.get(k).fitSlope(continuous.plan().means[k]);
    weights = finite.searchWeights(losses, prices);
    takeFinitePart();
    terms.forEach(SplitTerm::noteStarts);
  }

  private void takeFinitePart() {
    for (int k = 0; k < terms.size(); k++) {
      int term = k;
      terms.get(k).takeFinitePart(t -> weights.mean(term, t), t -> weights.price(term, t));
    }
  }

  /** Like {@link PlanSearch#run}, for both kinds of class. */
  boolean run() {
    double size = 0;
    double move = 0;
    double gain = 0;
    double worst = 0;
    double worstBefore = Double.POSITIVE_INFINITY;
    for (int round = 1; round <= SharingSearch.MAX_ROUNDS; round++) {
      boolean endsWindow = round % WINDOW == 0;
      gain += weights.improve(losses, MAX_WEIGHT_STEPS, STEP_GAIN * move);
      if (endsWindow) gain += restartIfPricesHaveMoved(size);
      takeFinitePart();
      boolean settled = continuous.respond();

      MomentPlan plan = continuous.plan();
      size = continuous.size(plan.ownCost()) + Math.abs(finite.cost(0, plan.steps()));
      move = 0;
      double residual = 0;
      double waste = 0;
      double loss = 0;
      for (int k = 0; k < terms.size(); k++) {
        SplitTerm.Settling settling = terms.get(k).takeContinuousPart(plan.means[k]);
        if (settling.residual() > 1 && terms.get(k).isBeyondReason(size)) return false;
        residual = Math.max(residual, settling.residual());
        waste += settling.waste();
        loss += settling.loss();
        move += settling.move();
      }
      size += loss;
      gain += move;
      residual = Math.max(residual, Math.sqrt(waste / (SharingSearch.GAP * size)));
      progress.iterated(continuous.iterations(), residual, 1);
      worst = Math.max(worst, residual);
      if (!endsWindow) continue;

      if (settled && residual <= 1 && gain <= LAST_GAIN * size) {
        continuous.takePrices(
            terms.stream().map(term -> term.prices.clone()).toArray(double[][]::new));
        return true;
      }
      if (worst > Math.max(1, PROGRESS * worstBefore))
        terms.forEach(term -> term.scaleSlope(SHRINKING));
      worstBefore = worst;
      worst = 0;
      gain = 0;
    }
    throw SharingSearch.notSettled(continuous);
  }

  /**
   * An action that a law has all but ruled out has no gradient. So the weights get new starts once
   * some price has changed by much. It returns what that gained.
   */
  private double restartIfPricesHaveMoved(double size) {
    double drift = terms.stream().mapToDouble(SplitTerm::drift).max().orElseThrow();
    if (restarts == MAX_RESTARTS || drift <= restartDrift * size / continuous.plan().steps())
      return 0;
    restarts++;
    double gain = weights.restart(RESTART_GAIN * size);
    if (gain == 0) restartDrift *= PATIENCE;
    takeFinitePart();
    terms.forEach(SplitTerm::noteStarts);
    return gain;
  }
}
