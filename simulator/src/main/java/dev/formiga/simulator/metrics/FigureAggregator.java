package dev.formiga.simulator.metrics;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.simulator.context.SimulatedPlant;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Figure;
import java.util.ArrayList;
import java.util.List;

/** Chooses the figures that a trial has, and computes them from its runs. */
public final class FigureAggregator {
  /** A plant with more variables than this shows the error of only those that have a limit. */
  private static final int MAX_UNASKED_VARIABLES = 6;

  private final List<FigureMetric> metrics = new ArrayList<>();
  private boolean idled;
  private boolean diverged;

  public FigureAggregator(TrialContext context, Measurements measurements) {
    metrics.addAll(ObjectiveTotals.metrics(context));
    if (context.timeline.hasCost) metrics.add(new CostMetric(context));
    metrics.addAll(measurements.outputs.metrics());
    if (context.fleet.measuresFloor()) metrics.addAll(FloorMeter.metrics());
    if (!context.fleet.isMixed()) addStateErrors(context);
    metrics.add(
        new MeanOverRuns(
            "switches",
            "changes of action for each agent",
            run -> run.switches,
            mean -> !Double.isNaN(mean)));
    boolean idleMatters = context.faults.any() || context.fleet.simulation().limits("idle_share");
    metrics.add(
        new MeanOverRuns(
            "idle_share",
            "share of actions that were safe or held, and not drawn from the law",
            RunTotals::idleShare,
            mean -> idleMatters || mean > 0));
  }

  private void addStateErrors(TrialContext context) {
    SimulatedPlant plant = context.plant;
    boolean continuous = !plant.model.hasExactKernel();
    boolean unasked =
        continuous
            && !context.objective.countsStates()
            && plant.states.dimension() <= MAX_UNASKED_VARIABLES;
    for (int v = 0; v < plant.states.dimension(); v++) {
      int index = v;
      String variable = plant.states.variables().get(v);
      if ((unasked && context.targets.concerns(v))
          || context.scenario.simulation().limits(errorName(variable)))
        metrics.add(
            new MeanOverRuns(
                errorName(variable),
                "RMS distance of " + variable + " from the ideal's mean",
                run -> run.rms(index)));
    }
  }

  private static String errorName(String variable) {
    return variable + "_rms";
  }

  /** Refuses a limit on a figure that the trial will not have. */
  public static void requireAvailable(Scenario scenario, TargetTrajectory targets) {
    List<String> variables = scenario.plant().states().variables();
    for (int v = 0; v < variables.size(); v++) {
      String name = errorName(variables.get(v));
      if (!scenario.simulation().limits(name) || targets.concerns(v)) continue;
      throw scenario
          .location()
          .near("simulation")
          .near("require")
          .near(name)
          .error(
              name
                  + " needs an ideal.state that names the variable, and not the step before or the action",
              "Give one, or use a never condition");
    }
  }

  /** Takes in a run that has ended. */
  public void add(RunTotals run) {
    for (FigureMetric metric : metrics) metric.add(run);
    idled |= run.idleShare() > 0;
    diverged |= run.diverged;
  }

  /** The figures in the order to show them, each beside its prediction. */
  public List<Figure> list(ModelPrediction prediction) {
    return metrics.stream().flatMap(metric -> metric.figure(prediction).stream()).toList();
  }

  /** The number of independent values behind a figure's standard error. */
  double samples(Figure figure) {
    return metrics.stream()
        .filter(metric -> metric.name().equals(figure.name()))
        .findFirst()
        .orElseThrow()
        .samples();
  }

  /** Whether some agent took an action that the law did not draw. */
  boolean idled() {
    return idled;
  }

  /** Whether some plant's state stopped being a finite number. */
  boolean diverged() {
    return diverged;
  }
}
