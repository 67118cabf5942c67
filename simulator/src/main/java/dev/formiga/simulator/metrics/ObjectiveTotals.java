package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Reference;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.List;

/** What the scenario's objective adds up to over one run. With no objective, it adds nothing. */
final class ObjectiveTotals {
  /** The objective's own part of the cost. */
  double cost;

  private final TrialContext context;
  private final Channels channels;
  private double trackingSquares;
  private double lastDistance;

  ObjectiveTotals(TrialContext context, Channels channels) {
    this.context = context;
    this.channels = channels;
  }

  /** The figures that the objective brings. */
  static List<MeanOverRuns> metrics(TrialContext context) {
    if (context.track != null)
      return List.of(
          new MeanOverRuns(
              "tracking_rms",
              "RMS error of the fleet's mean output",
              run -> Math.sqrt(run.objective.trackingSquares / context.timeline.steps)));
    if (context.density != null)
      return List.of(
          new MeanOverRuns(
              "total_variation",
              "distance from the wanted density at the last step",
              run -> run.objective.lastDistance));
    return List.of();
  }

  /** Records the fleet's mean output, or its distance ½ Σ|μ − S| from S, which costs D(μ ‖ S). */
  void addOccupancy(StepContext step, Occupancy occupancy, StepStats stats) {
    for (int i = 0; context.track != null && i < occupancy.size; i++) {
      stats.add(
          channels.output,
          context.track.output().values()[occupancy.states[i]],
          occupancy.counts[i]);
    }
    if (context.density == null || step.target == null) return;
    double[] wanted = step.target.chances();
    double overlap = 0;
    double divergence = 0;
    for (int i = 0; i < occupancy.size; i++) {
      double share = occupancy.counts[i] / context.size.plants;
      overlap += Math.min(share, wanted[occupancy.states[i]]);
      divergence += share * Math.log(share / wanted[occupancy.states[i]]);
    }
    lastDistance = Math.max(0, 1 - overlap);
    stats.add(channels.distance, lastDistance, 1);
    if (step.t >= context.density.from() && context.timeline.countsTowardCost(step.t - 1))
      cost += divergence;
  }

  /** Compares the step's mean output with the reference. */
  void endStep(StepContext step, StepStats stats) {
    Reference reference = context.broadcaster.reference;
    if (context.track == null || reference == null || step.t == 0) return;
    double error = stats.mean(channels.output) - reference.at(step.t);
    trackingSquares += error * error;
    if (context.timeline.countsTowardCost(step.t - 1))
      cost += context.track.weight() / 2 * error * error;
  }
}
