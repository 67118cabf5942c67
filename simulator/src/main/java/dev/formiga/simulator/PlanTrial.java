package dev.formiga.simulator;

import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import java.util.Optional;
import java.util.stream.Collectors;

/** The trial that a live planner gives each plan before it releases it. */
public final class PlanTrial {
  private PlanTrial() {}

  /** Simulates a plan over its horizon, from the spread that it was designed for. */
  public static Outcome run(FleetPlan plan) {
    Scenario model = plan.model();
    Plan runs = Plan.of(1).withSteps(model.schedule().horizon());
    return new Trial(model, plan.controller().beginningAt(0), runs).run();
  }

  /**
   * Why a plan is not a go, or nothing if it is. With no requirements, a plan is a go unless it
   * deeply breaches what the ideals forbid.
   */
  public static Optional<String> objection(FleetPlan plan) {
    Outcome outcome = run(plan);
    return switch (outcome.conclusion()) {
      case GO, NONE -> Optional.empty();
      case TOO_FEW_RUNS ->
          Optional.of("There are too few runs to bound its requirements. Raise simulation.runs.");
      case NO_GO ->
          Optional.of(
              outcome.requirements().stream()
                  .filter(each -> !each.met())
                  .map(
                      each ->
                          "%s (%s): %s"
                              .formatted(each.name(), each.rule().strip(), each.evidence()))
                  .collect(Collectors.joining("; ", "It fails ", ".")));
    };
  }
}
