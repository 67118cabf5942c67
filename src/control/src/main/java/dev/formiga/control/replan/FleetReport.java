package dev.formiga.control.replan;

import dev.formiga.runtime.wire.Frame;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a planner is told of its fleet.
 *
 * @param step the step of the run at which it was measured
 * @param totals the fleet's total of any of the named outputs. One that names the action is that of
 *     the step before
 * @param agents how many agents each class has left, or nothing if they are as the scenario says
 * @param gaps the steps in which the agents took their safe action, and did not follow the plan
 * @param estimate the state of a shared plant, as the broadcaster last sent it
 */
public record FleetReport(
    long step,
    Map<String, Double> totals,
    List<Integer> agents,
    List<Gap> gaps,
    Optional<Estimate> estimate) {
  /** The steps from {@code from} up to but not including {@code to}. */
  public record Gap(long from, long to) {}

  /** A shared plant's state at a step of the run, before the agents act on it. */
  public record Estimate(long step, List<Double> state) {
    /** Copies the state. */
    public Estimate {
      state = List.copyOf(state);
    }

    /** The state that a frame carries, if it carries one. */
    public static Optional<Estimate> of(Frame frame) {
      if (frame.kind() != Frame.Kind.STATE) return Optional.empty();
      return Optional.of(
          new Estimate(
              frame.step(), IntStream.range(0, frame.count()).mapToObj(frame::value).toList()));
    }
  }

  /** The report of a fleet that has followed its plan at every step. */
  public FleetReport(long step, Map<String, Double> totals, List<Integer> agents) {
    this(step, totals, agents, List.of(), Optional.empty());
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
