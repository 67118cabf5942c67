package dev.formiga.control.solve.moments;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.solve.population.FinitePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shares the terms between the classes with continuous states and those with finite ones, by the
 * alternating direction method of multipliers. Let x be the finite classes' part of an output, λ
 * its multiplier, and h a guess at how fast x falls as its price rises. Each round has three steps:
 *
 * <ol>
 *   <li>The continuous classes {@linkplain SharedOutput meet the terms} as if the others would give
 *       x̂ = x − h·(q − λ) at a price q. That decides q.
 *   <li>The finite classes track x̂ − h·q at a weight of 1/h. That gives a new x, at a price p.
 *   <li>λ is set between q and p, and h moves towards the slope that x showed between the two.
 * </ol>
 *
 * Since the new x is x̂ + h·(p − q), both kinds pay the same prices once the outputs add up. A
 * class with features counts as free in these rounds, and a {@link FeatureSharing} goes on from
 * them.
 */
final class SharingSearch {
  static final int MAX_ROUNDS = 2000;

  /** It ends once the difference in prices can waste no more than this share of the cost. */
  static final double GAP = 1e-6;

  /** How far λ lies from q towards p. At 0 it is the plain method, and more is over-relaxation. */
  private static final double RELAXATION = 0.6;

  /** A slope changes by this factor at most, and by ever less after so many rounds. */
  private static final double MOST_CHANGE = 3;

  private static final double FREE_ROUNDS = 100;

  final FinitePlan finite;
  private final PlanSearch continuous;
  private final List<SharedOutput> outputs = new ArrayList<>();
  private final List<TermLevels> levels;
  private final Progress progress;

  /** What the finite classes pay at best under the prices q, with their own costs. */
  private double paid;

  /** Whether the classes whose family has features must keep to it. Until then they are free. */
  private boolean usesFeatures;

  /** The prices when they were last free, and what all agents paid at best under those. */
  private double[][] freePrices = {};

  private OptionalDouble freePaid = OptionalDouble.empty();
  private @Nullable FeatureSharing withFeatures;

  /** Takes the levels of each of a problem's priced terms, whose penalties that search has. */
  SharingSearch(
      MomentProblem problem, PlanSearch continuous, List<TermLevels> levels, Progress progress) {
    this.continuous = continuous;
    this.levels = levels;
    this.progress = progress;
    MomentPlan plan = continuous.plan();
    List<TermOutput> stated =
        problem.priced.stream().map(term -> term.output().orElseThrow().stated()).toList();
    for (int k = 0; k < stated.size(); k++) {
      TermOutput output = stated.get(k);
      int[] same =
          IntStream.range(0, stated.size()).filter(j -> stated.get(j).isSameAs(output)).toArray();
      if (same[0] < k) continue;
      List<Penalty> terms = Arrays.stream(same).mapToObj(j -> levels.get(j).penalty).toList();
      outputs.add(new SharedOutput(k, terms, levels.get(k).range(), continuous.stepCost()));
    }
    int[] priced = outputs.stream().mapToInt(output -> output.first).toArray();
    finite =
        problem
            .finite
            .orElseThrow()
            .plan(problem.priced, priced, plan.steps(), plan.stretch::weightStep);
    reset();
  }

  /** Forgets what a search has found. */
  void reset() {
    withFeatures = null;
    outputs.forEach(SharedOutput::reset);
    respondToMultipliers();
  }

  /** Starts from a search on a shorter stretch, whose cycle repeats. */
  void startFrom(SharingSearch earlier) {
    for (int k = 0; k < outputs.size(); k++)
      outputs.get(k).startFrom(earlier.outputs.get(k), earlier.continuous.plan().stretch);
    respondToMultipliers();
  }

  private void respondToMultipliers() {
    finite.respond(
        each(output -> output.multipliers),
        each(output -> output.means),
        each(output -> output.slopes));
    Vectors.copy(finite.means(), each(output -> output.means));
  }

  private double[][] each(Function<SharedOutput, double[]> series) {
    return outputs.stream().map(series).toArray(double[][]::new);
  }

  /** Makes later runs keep each class to its features. The last run's prices give the bound. */
  void useFeatures() {
    freePrices = continuous.prices();
    freePaid = paidByAll();
    usesFeatures = true;
  }

  private OptionalDouble paidByAll() {
    return continuous.paid().stream().map(own -> own + paid).findAny();
  }

  /** Like {@link PlanSearch#bound()}, for both kinds of class and for laws of any family. */
  OptionalDouble bound() {
    return usesFeatures
        ? continuous.bound(freePaid, freePrices)
        : continuous.bound(paidByAll(), continuous.prices());
  }

  /** Like {@link PlanSearch#run}, for both kinds of class. */
  boolean run() {
    if (withFeatures == null) {
      boolean isMet = runWithFreeLaws();
      if (!isMet || !usesFeatures) return isMet;
      withFeatures = new FeatureSharing(continuous, finite, levels, progress);
    }
    return withFeatures.run();
  }

  private boolean runWithFreeLaws() {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      boolean settled = continuous.respond();
      MomentPlan plan = continuous.plan();
      double[][] asked = new double[outputs.size()][plan.steps()];
      double[][] targets = new double[outputs.size()][plan.steps()];
      for (int k = 0; k < asked.length; k++) {
        SharedOutput output = outputs.get(k);
        for (int t = 0; t < plan.steps(); t++) {
          asked[k][t] = output.price(t, plan.means[output.first][t]);
          targets[k][t] =
              output.means[t] - output.slopes[t] * (2 * asked[k][t] - output.multipliers[t]);
        }
      }
      paid = finite.respond(asked, targets, each(output -> output.slopes));
      double[][] atAsked = finite.means();
      finite.track();

      double size = continuous.size(plan.ownCost()) + Math.abs(finite.cost(0, plan.steps()));
      double residual = 0;
      double waste = 0;
      double losses = 0;
      boolean isHopeless = false;
      for (int k = 0; k < asked.length; k++) {
        SharedOutput output = outputs.get(k);
        SharedOutput.Mismatch mismatch =
            output.mismatch(plan.means[output.first], finite.means()[k]);
        residual = Math.max(residual, mismatch.residual());
        waste += mismatch.waste() + update(k, asked[k], atAsked[k], round);
        losses += mismatch.loss();
        isHopeless |=
            mismatch.residual() > 1
                && PlanSearch.isBeyondReason(
                    output.multipliers, output.range, size + mismatch.loss());
      }
      residual = Math.max(residual, Math.sqrt(waste / (GAP * (size + losses))));
      progress.iterated(continuous.iterations(), residual, 1);
      if (isHopeless) return false;
      if (settled && residual <= 1)
        return outputs.stream().allMatch(output -> output.keepsLimits(plan.means[output.first]));
    }
    throw notSettled(continuous);
  }

  static NotConvergedException notSettled(PlanSearch continuous) {
    return continuous.notSettled(MAX_ROUNDS + " rounds between finite and continuous classes");
  }

  /**
   * Takes over an output's new x, and sets λ and h. It returns the most that the finite classes
   * lose by responding to p and not to q.
   *
   * @param atAsked the x that they would give at q
   */
  private double update(int k, double[] asked, double[] atAsked, int round) {
    SharedOutput output = outputs.get(k);
    System.arraycopy(finite.means()[k], 0, output.means, 0, asked.length);
    double[] priceChange = new double[asked.length];
    double[] meanChange = new double[asked.length];
    Vectors.combine(finite.prices()[k], -1, asked, priceChange);
    Vectors.combine(output.means, -1, atAsked, meanChange);
    Vectors.combine(asked, RELAXATION, priceChange, output.multipliers);
    double most = Math.pow(MOST_CHANGE, 1 / (1 + Math.pow(round / FREE_ROUNDS, 2)));
    output.adaptSlope(meanChange, priceChange, most);
    return Math.abs(Vectors.dot(priceChange, meanChange));
  }
}
