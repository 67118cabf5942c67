package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.FleetStep;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.ObjectiveFigure;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the scenario's objective adds up to over one run. With no objective, it adds nothing. */
final class ObjectiveTotals {
  /** The objective's own part of the cost. */
  double cost;

  private final TrialContext context;
  private final Channels channels;
  private final @Nullable Objective objective;
  private double squares;
  private double last;

  ObjectiveTotals(TrialContext context, Channels channels) {
    this.context = context;
    this.channels = channels;
    objective = context.scenario.objective().orElse(null);
  }

  /** The figures that the objective brings. */
  static List<MeanOverRuns> metrics(TrialContext context) {
    return context.scenario.objective().stream()
        .map(Objective::figure)
        .map(
            figure ->
                new MeanOverRuns(
                    figure.name(), figure.meaning(), run -> run.objective.over(figure.overRun())))
        .toList();
  }

  private double over(ObjectiveFigure.OverRun overRun) {
    return switch (overRun) {
      case RMS -> Math.sqrt(squares / context.timeline.steps);
      case LAST -> last;
    };
  }

  /**
   * Scores the fleet at a step. An engine that records the mean output itself may give an empty
   * occupancy, unless the population has a target.
   */
  void add(StepContext step, Occupancy occupancy, StepStats stats) {
    if (objective == null) return;
    if (context.output != null && stats.weight(channels.output) == 0) {
      double[] outputs = context.output.values();
      for (int i = 0; i < occupancy.size; i++)
        stats.add(channels.output, outputs[occupancy.states[i]], occupancy.counts[i]);
    }
    if (step.t == 0) return;
    Reference reference = context.broadcaster.reference;
    Objective.Score score =
        objective.score(
            new FleetStep(
                step.t,
                stats.mean(channels.output),
                reference == null ? Double.NaN : reference.at(step.t),
                step.target == null ? new double[0] : step.target.probabilities(),
                occupancy.size,
                occupancy.states,
                occupancy.counts,
                context.size.plants));
    last = score.value();
    squares += last * last;
    stats.add(channels.distance, last, 1);
    if (context.timeline.countsTowardCost(step.t - 1)) cost += score.loss();
  }
}
