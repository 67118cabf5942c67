package dev.formiga.fleet.planner;

import dev.formiga.control.replan.FleetPlan;
import java.time.Duration;
import java.util.Optional;

/** Decides whether a plan may be released. */
@FunctionalInterface
public interface PlanGate {
  /**
   * Why the plan is not a go, as a sentence, or nothing if it is one.
   *
   * @param time how long it may go on while it is in doubt
   */
  Optional<String> objection(FleetPlan plan, Duration time);
}
