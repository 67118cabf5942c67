package dev.formiga.simulator.metrics;

import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums up the runs' scores. */
public final class FigureAggregator {
  /** With this many runs, their spread gives a better standard error than their paths' does. */
  private static final int ENOUGH_RUNS = 30;

  private static final int MOST_UNASKED_VARIABLES = 6;

  final RunningStats cost = new RunningStats();
  public final RunningStats idle = new RunningStats();
  boolean diverged;
  private final TrialContext world;
  private final RunningStats pathVariance = new RunningStats();
  private final RunningStats tracking = new RunningStats();
  private final RunningStats distance = new RunningStats();
  private final RunningStats switches = new RunningStats();
  private final Map<Integer, RunningStats> errors = new TreeMap<>();

  public FigureAggregator(TrialContext world) {
    this.world = world;
    boolean continuous = !world.isFinite() || world.plant instanceof EquationsPlant;
    boolean usual =
        continuous && world.density == null && world.states.dimension() <= MOST_UNASKED_VARIABLES;
    for (int v = 0; v < world.states.dimension(); v++) {
      if ((usual && world.aims.concern(v))
          || world.scenario.simulation().limits(errorName(world, v)))
        errors.put(v, new RunningStats());
    }
  }

  private static String errorName(TrialContext world, int variable) {
    return world.states.variables().get(variable) + "_rms";
  }

  /** Refuses a limit on a figure that the trial will not have. */
  public static void requireAvailable(TrialContext world) {
    for (int v = 0; v < world.states.dimension(); v++) {
      String name = errorName(world, v);
      if (!world.scenario.simulation().limits(name) || world.aims.concern(v)) continue;
      throw world
          .scenario
          .root()
          .get("simulation")
          .get("require")
          .get(name)
          .error(
              name
                  + " needs an ideal.state that names the variable, and not the step before or the action",
              "Give one, or use a never condition");
    }
  }

  public void add(RunTotals score) {
    cost.add((score.pathCost + score.populationCost) / world.costDivisor());
    pathVariance.add(score.pathVariance);
    tracking.add(Math.sqrt(score.trackingSquares / world.steps));
    distance.add(score.lastDistance);
    idle.add(score.idleSteps / world.steps);
    switches.add(score.switches);
    errors.forEach((v, sample) -> sample.add(Math.sqrt(score.squares[v] / world.steps)));
    diverged |= score.diverged;
  }

  /** The figures, beside the forecast's. The design's cost, which may be NaN, stands in for its. */
  public List<Figure> list(ModelPrediction forecast, double designedCost) {
    List<Figure> all = new ArrayList<>();
    if (world.track != null)
      all.add(
          figure(
              "tracking_rms",
              "RMS error of the fleet's mean output",
              tracking,
              forecast.trackingRms));
    if (world.density != null)
      all.add(
          figure(
              "total_variation",
              "distance from the wanted density at the last step",
              distance,
              forecast.lastDistance));
    if (world.isCharged()) {
      String meaning =
          "divergence from the ideals, in nats"
              + (world.scenario.schedule().isEndless() ? " a step" : "")
              + (world.isFinite() && !world.onGrid ? ", with states rounded to the grid" : "");
      all.add(
          new Figure(
              "cost",
              meaning,
              cost.mean(),
              costStderr(),
              Double.isNaN(designedCost) ? forecast.cost : designedCost));
    }
    errors.forEach(
        (v, sample) ->
            all.add(
                figure(
                    errorName(world, v),
                    "RMS distance of " + world.states.variables().get(v) + " from the ideal's mean",
                    sample,
                    Double.NaN)));
    if (!Double.isNaN(switches.mean()))
      all.add(figure("switches", "changes of action for each agent", switches, Double.NaN));
    if (world.faults.any() || idle.mean() > 0 || world.scenario.simulation().limits("idle_share")) {
      all.add(
          figure(
              "idle_share",
              "share of actions that were safe or held, and not drawn from the law",
              idle,
              Double.NaN));
    }
    return List.copyOf(all);
  }

  private double costStderr() {
    if (!hasManyPaths(world)) return cost.stderr();
    return Math.sqrt(pathVariance.mean() / world.plants / world.runs) / world.costDivisor();
  }

  /** The number of independent values behind a figure's standard error. */
  static double samples(TrialContext world, Figure figure) {
    return figure.name().equals("cost") && hasManyPaths(world)
        ? (double) world.plants * world.runs
        : world.runs;
  }

  /** Whether the cost's standard error comes from the spread of paths, and not of runs. */
  private static boolean hasManyPaths(TrialContext world) {
    boolean apart = world.scenario.objective().isEmpty() && !world.faults.any();
    return world.plants > 1 && (world.runs == 1 || (apart && world.runs < ENOUGH_RUNS));
  }

  private static Figure figure(String name, String meaning, RunningStats sample, double predicted) {
    return new Figure(name, meaning, sample.mean(), sample.stderr(), predicted);
  }
}
