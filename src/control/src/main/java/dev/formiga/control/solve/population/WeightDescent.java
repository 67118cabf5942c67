package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Lowers the own costs of some {@link FiniteClasses}, of which some have features, plus losses that
 * have finite weights. The losses may change between its steps. It then goes on from the same
 * weights, with what it has learnt of the curvature. The classes always hold the present laws.
 */
public final class WeightDescent {
  private final FleetResponse fleet;

  /** The losses, as [step][output]. Only the first outputs, those of the terms, have any. */
  private final MoveLoss[][] losses;

  private AugmentedLagrangian function;
  private QuasiNewton descent;

  /**
   * Starts at the best weights that a {@link WeightSolver} finds.
   *
   * @param terms each term's loss at a step
   * @param prices by term and step, those at which free laws are about the best for the losses
   */
  WeightDescent(FleetResponse classes, List<IntFunction<IntervalLoss>> terms, double[][] prices) {
    losses = new MoveLoss[classes.span.stages()][classes.statedLosses[0].length];
    for (MoveLoss[] ofStep : losses) Arrays.fill(ofStep, IntervalLoss.NONE);
    setLosses(terms);
    fleet = classes.withLosses(losses);
    double[][][] first = Prices.zeros(losses);
    for (int t = 0; t < first.length; t++) {
      for (int k = 0; k < prices.length; k++) first[t][k][0] = prices[k][t];
    }
    searchAfresh(first);
  }

  private void setLosses(List<IntFunction<IntervalLoss>> terms) {
    for (int t = 0; t < losses.length; t++) {
      for (int k = 0; k < terms.size(); k++) losses[t][k] = terms.get(k).apply(t);
    }
  }

  private void searchAfresh(double[][][] prices) {
    DualNewton free = new DualNewton(fleet, PriceSolver.GAP);
    free.run(Optional.of(prices), fleet.classes.get(0).flow.model.place(), Progress.NONE);
    WeightSolver solver = new WeightSolver(fleet, free, Progress.NONE);
    double[][][] start = solver.bestOfStarts().point();
    function = solver.function;
    // At this stiffness an envelope is the loss itself.
    function.stiffness = Double.POSITIVE_INFINITY;
    descent = new QuasiNewton(function, start);
  }

  /**
   * Takes steps under other losses, and returns what they gained.
   *
   * @param enough the gain of a step after which it takes no more
   */
  public double improve(List<IntFunction<IntervalLoss>> terms, int maxSteps, double enough) {
    setLosses(terms);
    descent.evaluateAgain();
    double first = descent.value();
    for (int step = 0; step < maxSteps; step++) {
      double before = descent.value();
      if (!descent.step() || before - descent.value() <= enough) break;
    }
    return first - descent.value();
  }

  /**
   * Tries the first starts again under the present losses, and returns what that gained. It keeps
   * the present weights unless the gain is above a given one.
   */
  public double restart(double least) {
    AugmentedLagrangian lastFunction = function;
    QuasiNewton last = descent;
    searchAfresh(function.prices);
    double gain = last.value() - descent.value();
    if (gain > least) return gain;
    function = lastFunction;
    descent = last;
    function.raiseEffortTo(0);
    descent.evaluateAgain();
    return 0;
  }

  /** The slope of a term's loss at a step, under the present laws. */
  public double price(int term, int step) {
    return function.prices[step][term][0];
  }

  /** The classes' part of a term's output at a step. */
  public double mean(int term, int step) {
    return function.measured[step][term][0];
  }

  /** The prices to which the classes with no features respond. */
  double[][][] responded() {
    return function.ofTables(descent.point());
  }

  /** A class's law over the steps from one up to another, if its family has features. */
  Optional<Law> law(BestResponse response, int from, int to) {
    int c = function.featured.stream().map(each -> each.response).toList().indexOf(response);
    return response.flow.model.features.map(
        steps ->
            steps.law(
                fleet.span.moves().subList(from, to),
                Arrays.asList(descent.point()[c]).subList(from, to)));
  }
}
