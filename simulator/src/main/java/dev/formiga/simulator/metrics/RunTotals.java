package dev.formiga.simulator.metrics;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.List;

/** What one run adds up to. */
public final class RunTotals {
  /** The plants' mean of Σ ln(s/S) + w·ln(c/C). */
  public double pathCost;

  /** The variance of one plant's path cost, or NaN with only one plant. */
  public double pathVariance = Double.NaN;

  final ObjectiveTotals objective;
  final OutputTotals outputs;

  double idleSteps;
  public double switches = Double.NaN;
  boolean diverged;

  /** By state variable: the sum over steps of the mean square distance from the ideal's mean. */
  final double[] squares;

  /** By condition: the first step at which it held, or −1. */
  final int[] firstSeen;

  /** By forbidden set. */
  final BreachCount[] breaches;

  private final Channels channels;
  private final List<ForbiddenSet> forbidden;

  public RunTotals(TrialContext context, Measurements measurements) {
    channels = measurements.channels;
    objective = new ObjectiveTotals(context, channels);
    outputs = new OutputTotals(measurements.outputs, channels, context.timeline);
    forbidden = measurements.forbidden;
    squares = new double[channels.states];
    firstSeen = new int[measurements.conditions.size()];
    Arrays.fill(firstSeen, -1);
    breaches = new BreachCount[measurements.forbidden.size()];
    Arrays.setAll(breaches, k -> new BreachCount());
  }

  /** Whether some plant deeply breached the scenario's own {@code forbid}, at an infinite cost. */
  boolean hasInfiniteCost() {
    for (int k = 0; k < breaches.length; k++) {
      if (forbidden.get(k).isCost() && breaches[k].deep > 0) return true;
    }
    return false;
  }

  public boolean hasSeen(int condition) {
    return firstSeen[condition] >= 0;
  }

  /**
   * Records that a condition held at step t. Threads may call it at once, since they all write the
   * same step.
   */
  public void markViolation(int condition, int t) {
    firstSeen[condition] = t;
  }

  /** Shows the objective how many plants are in each state at a step. */
  public void addOccupancy(StepContext step, Occupancy occupancy, StepStats stats) {
    objective.addStates(step.t, occupancy, stats);
  }

  /** What a meter shows of the steered output, once a step's states are in its statistics. */
  public double meterReading(StepStats stats) {
    return objective.meterReading(stats);
  }

  /** Takes in a step's statistics, and leaves them ready to merge with those of other runs. */
  public void endStep(StepContext step, StepStats stats) {

    for (int v = 0; v < squares.length && step.t > 0; v++) {
      squares[v] += stats.meanSquare(v);
      diverged |= !Double.isFinite(squares[v]);
    }
    if (!step.last) idleSteps += stats.mean(channels.idle);

    channels.collapse(stats);
    objective.addOutputs(step.t, stats);
    outputs.add(step.t, stats);
  }
}
