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

  private static final int MAX_UNASKED_VARIABLES = 6;

  final RunningStats cost = new RunningStats();
  public final RunningStats idle = new RunningStats();
  boolean diverged;
  private final TrialContext context;
  private final RunningStats pathVariance = new RunningStats();
  private final RunningStats tracking = new RunningStats();
  private final RunningStats distance = new RunningStats();
  private final RunningStats switches = new RunningStats();
  private final Map<Integer, RunningStats> errors = new TreeMap<>();

  public FigureAggregator(TrialContext context) {
    this.context = context;
    boolean continuous = !context.isFinite() || context.plant instanceof EquationsPlant;
    boolean usual =
        continuous
            && context.density == null
            && context.states.dimension() <= MAX_UNASKED_VARIABLES;
    for (int v = 0; v < context.states.dimension(); v++) {
      if ((usual && context.targets.concern(v))
          || context.scenario.simulation().limits(errorName(context, v)))
        errors.put(v, new RunningStats());
    }
  }

  private static String errorName(TrialContext context, int variable) {
    return context.states.variables().get(variable) + "_rms";
  }

  /** Refuses a limit on a figure that the trial will not have. */
  public static void requireAvailable(TrialContext context) {
    for (int v = 0; v < context.states.dimension(); v++) {
      String name = errorName(context, v);
      if (!context.scenario.simulation().limits(name) || context.targets.concern(v)) continue;
      throw context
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

  public void add(RunTotals totals) {
    cost.add((totals.pathCost + totals.populationCost) / context.costDivisor());
    pathVariance.add(totals.pathVariance);
    tracking.add(Math.sqrt(totals.trackingSquares / context.steps));
    distance.add(totals.lastDistance);
    idle.add(totals.idleSteps / context.steps);
    switches.add(totals.switches);
    errors.forEach((v, sample) -> sample.add(Math.sqrt(totals.squares[v] / context.steps)));
    diverged |= totals.diverged;
  }

  /** The figures, beside the forecast's. The design's cost, which may be NaN, stands in for its. */
  public List<Figure> list(ModelPrediction prediction, double designedCost) {
    List<Figure> all = new ArrayList<>();
    if (context.track != null)
      all.add(
          figure(
              "tracking_rms",
              "RMS error of the fleet's mean output",
              tracking,
              prediction.trackingRms));
    if (context.density != null)
      all.add(
          figure(
              "total_variation",
              "distance from the wanted density at the last step",
              distance,
              prediction.lastDistance));
    if (context.isCharged()) {
      String meaning =
          "divergence from the ideals, in nats"
              + (context.scenario.schedule().isEndless() ? " a step" : "")
              + (context.isFinite() && !context.onGrid ? ", with states rounded to the grid" : "");
      all.add(
          new Figure(
              "cost",
              meaning,
              cost.mean(),
              costStderr(),
              Double.isNaN(designedCost) ? prediction.cost : designedCost));
    }
    errors.forEach(
        (v, sample) ->
            all.add(
                figure(
                    errorName(context, v),
                    "RMS distance of "
                        + context.states.variables().get(v)
                        + " from the ideal's mean",
                    sample,
                    Double.NaN)));
    if (!Double.isNaN(switches.mean()))
      all.add(figure("switches", "changes of action for each agent", switches, Double.NaN));
    if (context.faults.any()
        || idle.mean() > 0
        || context.scenario.simulation().limits("idle_share")) {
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
    if (!hasManyPaths(context)) return cost.stderr();
    return Math.sqrt(pathVariance.mean() / context.plants / context.runs) / context.costDivisor();
  }

  /** The number of independent values behind a figure's standard error. */
  static double samples(TrialContext context, Figure figure) {
    return figure.name().equals("cost") && hasManyPaths(context)
        ? (double) context.plants * context.runs
        : context.runs;
  }

  /** Whether the cost's standard error comes from the spread of paths, and not of runs. */
  private static boolean hasManyPaths(TrialContext context) {
    boolean apart = context.scenario.objective().isEmpty() && !context.faults.any();
    return context.plants > 1 && (context.runs == 1 || (apart && context.runs < ENOUGH_RUNS));
  }

  private static Figure figure(String name, String meaning, RunningStats sample, double predicted) {
    return new Figure(name, meaning, sample.mean(), sample.stderr(), predicted);
  }
}
