package dev.formiga.control.replan;

import java.util.List;
import java.util.Map;

/**
 * What a planner is told of its fleet.
 *
 * @param step the step of the run at which it was measured
 * @param totals the fleet's total of any of the named outputs. One that names the action is that of
 *     the step before
 * @param agents how many agents each class has left, or nothing if they are as the scenario says
 * @param gaps the steps in which the agents took their safe action, and did not follow the plan
 */
public record FleetReport(
    long step, Map<String, Double> totals, List<Integer> agents, List<Gap> gaps) {
  /** The steps from {@code from} up to but not including {@code to}. */
  public record Gap(long from, long to) {}

  /** The report of a fleet that has followed its plan at every step. */
  public FleetReport(long step, Map<String, Double> totals, List<Integer> agents) {
    this(step, totals, agents, List.of());
  }

  /** The report of a fleet that has no meter. */
  public static final FleetReport NONE = new FleetReport(0, Map.of(), List.of());

  /** Copies the totals and the numbers. */
  public FleetReport {
    totals = Map.copyOf(totals);
    agents = List.copyOf(agents);
    gaps = List.copyOf(gaps);
  }

  boolean followedPlanAt(long at) {
    return gaps.stream().noneMatch(gap -> gap.from <= at && at < gap.to);
  }
}
