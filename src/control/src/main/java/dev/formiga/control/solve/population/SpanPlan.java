package dev.formiga.control.solve.population;

import dev.formiga.control.model.Plant;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.TableLaw;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The best laws over one span, with their prices and statistics, as [stage][term][number]. */
final class SpanPlan {
  final FleetResponse fleet;
  final double[][][] prices;
  final double[][][] measured;
  final double bound;
  final int iterations;
  final Optional<FoundWeights> weights;
  private final Losses losses;

  /** The mean of the agents' own costs, without their effort. */
  private double ownCost;

  /** Takes over the laws that a run has left in the fleet. */
  SpanPlan(FleetResponse fleet, DualNewton run) {
    this(fleet, run, run.prices(), Optional.empty());
  }

  /** Takes over the laws that a search of the weights has left in the fleet, after such a run. */
  SpanPlan(
      FleetResponse fleet, DualNewton run, double[][][] prices, Optional<FoundWeights> weights) {
    this.fleet = fleet;
    this.prices = prices;
    this.weights = weights;
    bound = run.bound();
    iterations = run.steps() + weights.map(FoundWeights::steps).orElse(0);
    losses = run.losses();
    measured = Prices.zeros(losses.table);
    measure();
  }

  int stages() {
    return prices.length;
  }

  /** What the laws cost above the bound because some class has features. */
  double priceOfFeatures() {
    return weights.map(FoundWeights::aboveBound).orElse(0.0);
  }

  Losses losses() {
    return losses;
  }

  /** Sets the marginals and the statistics from the present laws. */
  private void measure() {
    measure(each -> each.measure(measured));
  }

  /** Like {@link #measure()}, from the spread at which the laws last started. */
  void measureFromSameStart() {
    measure(each -> each.flow.measure(each.flow.marginals[0], measured));
  }

  private void measure(ToDoubleFunction<BestResponse> ownCostOf) {
    Prices.clear(measured);
    ownCost = fleet.mean(ownCostOf);
  }

  /** The cost of the laws that were last measured. */
  double cost() {
    double sum = losses.loss(measured);
    for (BestResponse each : fleet.classes)
      sum += each.flow.model.share * each.flow.model.effort * each.flow.divergence();
    return ownCost + Math.max(0, sum);
  }

  /**
   * Adds a class's law to a table, from a step on. A class that was planned on few states is
   * planned once more on all, at the same prices, so that an agent has a law wherever it is.
   */
  void store(int agentClass, TableBuilder table, int firstStep) {
    double[][][] responded = weights.map(FoundWeights::responded).orElse(prices);
    store(fleet.classes.get(agentClass), responded, 0, stages(), table, firstStep);
  }

  /** Likewise for the stages from one up to another, of a class's response to some prices. */
  static void store(
      BestResponse response,
      double[][][] responded,
      int from,
      int to,
      TableBuilder table,
      int firstStep) {
    ClassModel model = response.flow.model;
    if (!model.isRestricted()) {
      for (int s = from; s < to; s++) table.add(firstStep + s - from, response.flow.law[s]);
      return;
    }
    int states = model.problem.mdp().states();
    ClassMove.Recursion recursion =
        new ClassMove.Recursion(model.problem, states, response.effort());
    double[][] law = new double[model.actions][states];
    double[] value = new double[states];
    // Only a run that ends is planned on few states, and all its stages are stored.
    for (int s = to - 1; s >= 0; s--) {
      recursion.backup(model.wholeMove(s), responded[s], value, value, LawSink.into(law));
      table.add(firstStep + s, law);
    }
  }

  /** Rounds the laws of an endless design as tables would, and returns whether they still do. */
  boolean meetsGapWhenRounded(DualNewton run) {
    for (int c = 0; c < fleet.classes.size(); c++) {
      TableBuilder table = newTable(c, stages());
      store(c, table, 0);
      round(c, table.build(), 0);
    }
    measure();
    return run.accepts(cost() - priceOfFeatures(), losses.excess(measured));
  }

  /** An empty table for one class. */
  TableBuilder newTable(int agentClass, int steps) {
    Plant plant = fleet.classes.get(agentClass).flow.model.problem.mdp().plant();
    return new TableBuilder(plant.states(), plant.actions(), steps);
  }

  /** Rounds a class's law as its table has. */
  void round(int agentClass, TableLaw stored, int firstStep) {
    BestResponse response = fleet.classes.get(agentClass);
    for (int s = 0; s < stages(); s++) {
      int[] members = response.flow.model.members(s);
      double[][] law = response.flow.law[s];
      for (int x = 0; x < members.length; x++) {
        for (int u = 0; u < law.length; u++)
          law[u][x] = stored.probability(firstStep + s, members[x], u);
      }
    }
    response.lawChanged();
  }
}
