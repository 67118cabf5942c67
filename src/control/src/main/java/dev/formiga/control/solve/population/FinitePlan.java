package dev.formiga.control.solve.population;

import dev.formiga.control.model.Plant;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The laws of some {@link FiniteClasses} over a number of steps, which are the best responses to
 * prices that a search changes. A class with features counts as free until {@link #searchWeights}.
 * Prices and means are laid out by output and then by step.
 */
public final class FinitePlan {
  private static final int MAX_NEWTON_STEPS = 20;

  /** Newton's method stops once the dual's gap has fallen to this share of its first value. */
  private static final double GAP_LEFT = 1e-3;

  private final FleetResponse fleet;
  private final List<String> names;

  /** The positions of the outputs that have prices. */
  private final int[] priced;

  private final MoveLoss[][] losses;
  private final DualAscent ascent;

  /** The gap at the prices that were last given. */
  private double firstGap;

  /** What sets the laws in place of the ascent, once they have their features. */
  private @Nullable WeightDescent weights;

  FinitePlan(FleetResponse fleet, List<String> names, int[] priced) {
    this.fleet = fleet;
    this.names = names;
    this.priced = priced;
    double[][][] none = Prices.zeros(fleet.statedLosses);
    for (BestResponse each : fleet.classes)
      FiniteHorizonSolver.expectAtStart(each.flow.model.problem.mdp(), onAllStates(each, none));
    losses = new MoveLoss[steps()][fleet.statedLosses[0].length];
    for (MoveLoss[] ofStep : losses) {
      Arrays.fill(ofStep, IntervalLoss.NONE);
      for (int k : priced) ofStep[k] = IntervalLoss.free(1);
    }
    ascent = new DualAscent(fleet, new Losses(losses, fleet.stagesForOneThread()));
  }

  /** V at the start, by the plant's index of each state. It is infinite at a dead end. */
  private static double[] onAllStates(BestResponse response, double[][][] prices) {
    double[] value = response.findDeadEnds(prices);
    int[] members = response.flow.model.members(0);
    double[] all = new double[response.flow.model.problem.mdp().states()];
    for (int x = 0; x < members.length; x++) all[members[x]] = value[x];
    return all;
  }

  private int steps() {
    return fleet.span.stages();
  }

  /**
   * Takes the best response to some prices, and a loss of (mean − target)²/(2·slope) for each
   * output and step, which {@link #track} then minimises. It returns what the agents pay in all
   * under those prices, with their own costs.
   */
  public double respond(double[][] prices, double[][] targets, double[][] slopes) {
    weights = null;
    double[][][] start = Prices.zeros(losses);
    for (int t = 0; t < steps(); t++) {
      for (int k = 0; k < priced.length; k++) {
        MoveLoss stated = fleet.statedLosses[steps() - 1][priced[k]];
        losses[t][priced[k]] =
            IntervalLoss.quadratic(new double[] {targets[k][t]}, 1 / slopes[k][t], stated.range());
        start[t][priced[k]][0] = prices[k][t];
      }
    }
    Losses tracking = new Losses(losses, fleet.stagesForOneThread());
    ascent.restart(tracking, start, fleet.leastOwnEffort());
    firstGap = ascent.gap();
    return ascent.dual() + tracking.conjugate(start);
  }

  /** Moves the prices to those whose response is the best for the agents' costs and that loss. */
  public void track() {
    MoveLoss.Continuation newton = losses[0][priced[0]].continuation();
    for (int step = 0; step < MAX_NEWTON_STEPS && ascent.gap() > GAP_LEFT * firstGap; step++) {
      if (!ascent.newtonStep(newton.firstResidual(), newton.products())) return;
    }
  }

  /** The prices to which the laws respond. */
  public double[][] prices() {
    return byOutput(ascent.prices());
  }

  /** The classes' part of each output that has prices. */
  public double[][] means() {
    return byOutput(ascent.measured);
  }

  private double[][] byOutput(double[][][] byStep) {
    double[][] values = new double[priced.length][steps()];
    for (int t = 0; t < steps(); t++) {
      for (int k = 0; k < priced.length; k++) values[k][t] = byStep[t][priced[k]][0];
    }
    return values;
  }

  /** Whether the family of some class has features. */
  public boolean hasFeatures() {
    return fleet.hasFeatures();
  }

  /**
   * Keeps each class to its features, and leaves the laws to the descent that it returns, until the
   * next {@link #respond}.
   *
   * @param terms each term's loss at a step
   * @param prices by term and step, those at which free laws are about the best for the losses
   */
  public WeightDescent searchWeights(List<IntFunction<IntervalLoss>> terms, double[][] prices) {
    weights = new WeightDescent(fleet, terms, prices);
    return weights;
  }

  /** Their part of the mean of all agents' own costs, over the steps from one up to another. */
  public double cost(int from, int to) {
    return fleet.mean(each -> each.flow.cost(from, to));
  }

  /**
   * Follows the laws from the first states.
   *
   * @param lawStep the step of the plan whose law applies at a step of the run
   * @param halfway the step of the run whose states are kept, to be compared with the last
   */
  public FiniteRun run(int steps, IntUnaryOperator lawStep, int halfway) {
    return new FiniteRun(fleet, names, steps, lawStep, halfway);
  }

  /** The greatest {@link RelaxationTime} of any class under the law of a step. */
  public double relaxationSteps(int step) {
    return fleet.classes.stream()
        .mapToDouble(each -> RelaxationTime.of(each.flow.at(step, each.flow.marginals[step])))
        .max()
        .orElseThrow();
  }

  /** A class's spread over its states at the start of a step. */
  double[] marginal(int c, int step) {
    return fleet.classes.get(c).flow.marginals[step];
  }

  /** A class's law, over the steps from one up to another. */
  public Law law(int c, int from, int to) {
    BestResponse response = fleet.classes.get(c);
    Optional<Law> featured =
        Optional.ofNullable(weights).flatMap(found -> found.law(response, from, to));
    if (featured.isPresent()) return featured.get();
    Plant plant = response.flow.model.problem.mdp().plant();
    TableBuilder table = new TableBuilder(plant.states(), plant.actions(), to - from);
    double[][][] responded = weights == null ? ascent.prices() : weights.responded();
    SpanPlan.store(response, responded, from, to, table, 0);
    return table.build();
  }
}
