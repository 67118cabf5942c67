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

  private final TrialContext world;

  public RunTotals(TrialContext world) {
    this.world = world;
    squares = new double[world.channels.states];
    firstSeen = new int[world.conditions.size()];
    Arrays.fill(firstSeen, -1);
    breaches = new BreachCount[world.forbidden.size()];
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
  public void addOccupancy(StepContext stage, Occupancy census, StepStats tally) {
    for (int i = 0; world.track != null && i < census.size; i++) {
      tally.add(
          world.channels.output, world.track.output().values()[census.states[i]], census.counts[i]);
    }
    if (world.density == null || stage.aim == null) return;
    double[] target = stage.aim.chances();
    double overlap = 0;
    double divergence = 0;
    for (int i = 0; i < census.size; i++) {
      double share = census.counts[i] / world.plants;
      overlap += Math.min(share, target[census.states[i]]);
      divergence += share * Math.log(share / target[census.states[i]]);
    }
    lastDistance = Math.max(0, 1 - overlap);
    tally.add(world.channels.distance, lastDistance, 1);
    if (stage.t >= world.density.from() && world.countsTowardCost(stage.t - 1))
      populationCost += divergence;
  }

  /** Takes in a step's tally, and leaves it ready to merge with other runs'. */
  public void endStep(StepContext stage, StepStats tally) {
    Channels channels = world.channels;
    for (int v = 0; v < squares.length && stage.t > 0; v++) {
      squares[v] += tally.meanSquare(v);
      diverged |= !Double.isFinite(squares[v]);
    }
    if (!stage.last) idleSteps += tally.mean(channels.idle);
    if (world.track != null && world.signal != null && stage.t > 0) {
      double error = tally.mean(channels.output) - world.signal.at(stage.t);
      trackingSquares += error * error;
      if (world.countsTowardCost(stage.t - 1))
        populationCost += world.track.weight() / 2 * error * error;
    }
    channels.collapse(tally);
  }
}
