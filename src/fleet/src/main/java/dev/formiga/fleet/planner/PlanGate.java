package dev.formiga.fleet.planner;

import dev.formiga.control.replan.FleetPlan;
import java.util.Optional;

/** Decides whether a plan may be released. */
@FunctionalInterface
public interface PlanGate {
  /** Why the plan is not a go, as a sentence, or nothing if it is one. */
  Optional<String> objection(FleetPlan plan);
}
