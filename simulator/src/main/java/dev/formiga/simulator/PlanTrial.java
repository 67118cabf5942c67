package dev.formiga.simulator;

import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.Optional;
import java.util.stream.Collectors;

/** The trial that a live planner gives each plan before it releases it. */
public final class PlanTrial {
  /** A trial of under this many runs is cheap enough to be made again with more. */
  private static final int FEW_RUNS = 100;

  private static final int MORE_RUNS_FACTOR = 4;

  private PlanTrial() {}

  /**
   * Simulates a plan over its horizon, from the spread that it was designed for. If one of a few
   * runs passes a limit, which may be bad luck or a bad plan, a longer trial decides.
   */
  public static Outcome run(FleetPlan plan) {
    Outcome outcome = run(plan, Plan.of(1));
    int runs = outcome.setup().runs();
    boolean isInDoubt =
        outcome.passed()
            && outcome.requirements().stream()
                .anyMatch(each -> each.restsOnMargins() && each.value() > 0);
    return isInDoubt && runs < FEW_RUNS
        ? run(plan, Plan.of(1).withRuns(MORE_RUNS_FACTOR * runs))
        : outcome;
  }

  private static Outcome run(FleetPlan plan, Plan runs) {
    Scenario model = plan.model();
    return new Trial(
            model, plan.controller().beginningAt(0), runs.withSteps(model.schedule().horizon()))
        .run();
  }

  /**
   * Why a plan may not be released, or nothing if it may. Each requirement must be {@linkplain
   * RequirementResult#isAcceptable acceptable}. With none, a plan may be released unless it deeply
   * breaches what the ideals forbid.
   */
  public static Optional<String> objection(FleetPlan plan) {
    Outcome outcome = run(plan);
    return switch (outcome.conclusion()) {
      case GO, NONE -> Optional.empty();
      case TOO_FEW_RUNS ->
          outcome.requirements().stream().allMatch(RequirementResult::isAcceptable)
              ? Optional.empty()
              : Optional.of(
                  "There are too few runs to bound its requirements. Raise simulation.runs.");
      case NO_GO ->
          Optional.of(
              outcome.failures().stream()
                  .map(
                      each ->
                          "%s (%s): %s"
                              .formatted(each.name(), each.rule().strip(), each.evidence()))
                  .collect(Collectors.joining("; ", "It fails ", ".")));
    };
  }
}
