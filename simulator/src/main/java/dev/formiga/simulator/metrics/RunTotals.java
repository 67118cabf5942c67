package dev.formiga.simulator.metrics;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;

/** What one run adds up to. */
public final class RunTotals {
  /** The plants' mean of Σ ln(s/S) + w·ln(c/C). */
  public double pathCost;

  /** The variance of one plant's path cost, or NaN with only one plant. */
  public double pathVariance = Double.NaN;

  /** An objective's own part of the cost. */
  double populationCost;

  double trackingSquares;
  double lastDistance;
  double idleSteps;
  public double switches = Double.NaN;
  boolean diverged;

  /** By state variable: the sum over steps of the mean square distance from the ideal's mean. */
  final double[] squares;

  /** By condition: the first step at which it held, or −1. */
  final int[] firstSeen;

  /** By forbidden set. */
  final BreachCount[] breaches;

  private final TrialContext context;

  public RunTotals(TrialContext context) {
    this.context = context;
    squares = new double[context.channels.states];
    firstSeen = new int[context.conditions.size()];
    Arrays.fill(firstSeen, -1);
    breaches = new BreachCount[context.forbidden.size()];
    Arrays.setAll(breaches, k -> new BreachCount());
  }

  public boolean hasSeen(int condition) {
    return firstSeen[condition] >= 0;
  }

  /** Threads may call it at once, since they all write the same step. */
  public void markViolation(int condition, int t) {
    firstSeen[condition] = t;
  }

  /**
   * Tallies a census's mean output, or its ½ Σ|μ − S| from a wanted density, which costs D(μ ‖ S).
   */
  public void addOccupancy(StepContext step, Occupancy occupancy, StepStats stats) {
    for (int i = 0; context.track != null && i < occupancy.size; i++) {
      stats.add(
          context.channels.output,
          context.track.output().values()[occupancy.states[i]],
          occupancy.counts[i]);
    }
    if (context.density == null || step.target == null) return;
    double[] wanted = step.target.chances();
    double overlap = 0;
    double divergence = 0;
    for (int i = 0; i < occupancy.size; i++) {
      double share = occupancy.counts[i] / context.plants;
      overlap += Math.min(share, wanted[occupancy.states[i]]);
      divergence += share * Math.log(share / wanted[occupancy.states[i]]);
    }
    lastDistance = Math.max(0, 1 - overlap);
    stats.add(context.channels.distance, lastDistance, 1);
    if (step.t >= context.density.from() && context.countsTowardCost(step.t - 1))
      populationCost += divergence;
  }

  /** Takes in a step's tally, and leaves it ready to merge with other runs'. */
  public void endStep(StepContext step, StepStats stats) {
    Channels channels = context.channels;
    for (int v = 0; v < squares.length && step.t > 0; v++) {
      squares[v] += stats.meanSquare(v);
      diverged |= !Double.isFinite(squares[v]);
    }
    if (!step.last) idleSteps += stats.mean(channels.idle);
    if (context.track != null && context.signal != null && step.t > 0) {
      double error = stats.mean(channels.output) - context.signal.at(step.t);
      trackingSquares += error * error;
      if (context.countsTowardCost(step.t - 1))
        populationCost += context.track.weight() / 2 * error * error;
    }
    channels.collapse(stats);
  }
}
