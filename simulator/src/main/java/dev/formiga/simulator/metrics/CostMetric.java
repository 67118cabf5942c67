package dev.formiga.simulator.metrics;

import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Figure;
import java.util.Optional;

/** The cost of a trial: its paths' divergence from the ideals, plus any objective's loss. */
final class CostMetric implements FigureMetric {
  static final String NAME = "cost";

  /** With this many runs, their spread gives a better standard error than their paths' does. */
  private static final int ENOUGH_RUNS = 30;

  private final TrialContext context;
  private final RunningStats costs = new RunningStats();
  private final RunningStats pathVariance = new RunningStats();

  CostMetric(TrialContext context) {
    this.context = context;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void add(RunTotals run) {
    double cost =
        run.hasInfiniteCost() ? Double.POSITIVE_INFINITY : run.pathCost + run.objective.cost;
    costs.add(cost / context.timeline.costDivisor());
    pathVariance.add(run.pathVariance);
  }

  @Override
  public Optional<Figure> figure(ModelPrediction prediction) {
    if (Double.isNaN(costs.mean()) && !context.fleet.simulation().limits(NAME))
      return Optional.empty();
    double stderr =
        usesPaths()
            ? Math.sqrt(pathVariance.mean() / context.size.fleetPlants / (double) costs.count())
                / context.timeline.costDivisor()
            : costs.stderr();
    return Optional.of(prediction.figure(NAME, meaning(), costs.mean(), stderr));
  }

  private String meaning() {
    if (context.fleet.isRehearsed())
      return "cost of a robot's step, with no effort"
          + (context.objective.hasLosses() ? ", plus the objective's losses" : "");
    boolean hasOwnCosts =
        context.fleet.classes().stream().anyMatch(each -> !each.scenario().costs().isEmpty());
    boolean isRounded = context.plant.isFinite() && !context.plant.onGrid;
    return (hasOwnCosts ? "cost plus " : "")
        + "divergence from the ideals, in nats"
        + (context.scenario.schedule().isEndless() ? " a step" : "")
        + (isRounded ? ", with states rounded to the grid" : "");
  }

  @Override
  public double samples() {
    return (double) costs.count() * (usesPaths() ? context.size.fleetPlants : 1);
  }

  /** Whether the standard error comes from the spread of paths, and not from that of runs. */
  private boolean usesPaths() {
    boolean independent =
        context.fleet.objective().isEmpty()
            && !context.faults.any()
            && !context.fleet.robotsBlock();
    return context.size.fleetPlants > 1
        && !(context.fleet.isMixed() && Double.isNaN(pathVariance.mean()))
        && (costs.count() == 1 || (independent && costs.count() < ENOUGH_RUNS));
  }
}
