package dev.formiga.simulator.metrics;

import dev.formiga.control.dynamics.Points;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One class's totals over one run. The first class also has the objective's and the outputs'
 * totals.
 */
public final class RunTotals {
  /** The plants' mean of Σ ln(s/S) + w·ln(c/C). */
  public double pathCost;

  /** The variance of one plant's path cost, or NaN with only one plant. */
  public double pathVariance = Double.NaN;

  final ObjectiveTotals objective;
  final OutputTotals outputs;

  /** The number of actions that agents took. */
  private double actions;

  /** The number of those actions that were safe or held. */
  private double idleActions;

  public double switches = Double.NaN;
  boolean diverged;

  /** By state variable: the sum over steps of the mean square distance from the ideal's mean. */
  private final double[] squares;

  /** The steps in those sums, which are the ones at which some agent was left. */
  private int measuredSteps;

  /** By condition: the first step at which it held, or −1. */
  final int[] firstSeen;

  /** By forbidden set. */
  final BreachCount[] breaches;

  private final TrialContext context;
  private @Nullable FloorMeter floor;
  private final Channels channels;

  /** Whether another class, whose totals were merged into these, has an infinite cost. */
  private boolean mergedInfiniteCost;

  private final List<ForbiddenSet> forbidden;

  public RunTotals(TrialContext context, Measurements measurements) {
    this.context = context;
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
    return mergedInfiniteCost;
  }

  /** The root-mean-square distance of a state variable from the ideal's mean. */
  double rms(int variable) {
    return Math.sqrt(squares[variable] / measuredSteps);
  }

  /** The share of the run's actions that were safe or held. */
  double idleShare() {
    return actions == 0 ? 0 : idleActions / actions;
  }

  /** Goes on with the objective of another context. */
  public void continueIn(TrialContext next) {
    objective.continueIn(next);
  }

  /** Takes the share of the fleet's agents that have not left. */
  public void setPresent(double share) {
    objective.present = share;
  }

  /**
   * The fleet's total of each output, once a step's states are in its statistics. One that names
   * the action is that of the step before.
   */
  public Map<String, Double> measuredTotals(StepStats stats) {
    return outputs.measured(stats);
  }

  /** Takes the meter that this run's robots will be shown to, and returns it. */
  public FloorMeter measureFloor(FloorMeter meter) {
    floor = meter;
    return meter;
  }

  FloorMeter floor() {
    return Objects.requireNonNull(floor);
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
  public void addOccupancy(StepContext step, Occupancy occupancy) {
    objective.addStates(step.t, occupancy);
  }

  /** Takes in a block of plants, for the objective's terms about continuous states. */
  public void addPoints(StepContext step, Points plants) {
    objective.addPoints(step.t, plants);
  }

  /** Takes over what another class has measured for the objective and the outputs at this step. */
  public void gather(StepStats stats, RunTotals other, StepStats otherStats) {
    channels.gather(stats, other.channels, otherStats);
    objective.gather(other.objective);
  }

  /**
   * Turns the first class's totals into the whole fleet's, as means over all agents, and returns
   * them.
   */
  public static RunTotals merge(List<RunTotals> classes) {
    RunTotals fleet = classes.get(0);
    if (classes.size() == 1) return fleet;
    fleet.pathCost = mean(classes, each -> each.pathCost);
    fleet.pathVariance = mean(classes, each -> each.pathVariance);
    fleet.actions = classes.stream().mapToDouble(each -> each.actions).sum();
    fleet.idleActions = classes.stream().mapToDouble(each -> each.idleActions).sum();
    fleet.switches = mean(classes, each -> each.switches);
    fleet.diverged = classes.stream().anyMatch(each -> each.diverged);
    fleet.mergedInfiniteCost = classes.stream().anyMatch(RunTotals::hasInfiniteCost);
    return fleet;
  }

  private static double mean(List<RunTotals> classes, ToDoubleFunction<RunTotals> value) {
    return classes.stream()
        .mapToDouble(each -> each.context.size.share() * value.applyAsDouble(each))
        .sum();
  }

  /** What a meter shows of the steered output, once a step's states are in its statistics. */
  public double meterReading(StepStats stats) {
    return objective.meterReading(stats);
  }

  /** Takes in a step's statistics, and leaves them ready to merge with those of other runs. */
  public void endStep(StepContext step, StepStats stats) {
    boolean isMeasured = step.t > 0 && squares.length > 0 && stats.weight(0) > 0;
    if (isMeasured) measuredSteps++;
    for (int v = 0; isMeasured && v < squares.length; v++) {
      squares[v] += stats.meanSquare(v);
      diverged |= !Double.isFinite(squares[v]);
    }
    double acted = step.last ? 0 : stats.weight(channels.idle);
    actions += acted;
    if (acted > 0) idleActions += acted * stats.mean(channels.idle);

    channels.collapse(stats);
    if (context.agentClass > 0) return;
    objective.score(step.t, stats);
    outputs.add(step.t, stats);
  }
}
