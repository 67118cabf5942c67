package dev.formiga.simulator;

import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The trial that a live planner gives each plan before it releases it. */
public final class PlanTrial {
  private PlanTrial() {}

  /**
   * Simulates a plan over its horizon, from the spread that it was designed for. While the runs are
   * too few for a verdict, it begins again with more.
   *
   * @param time after which it stops adding runs
   */
  public static Outcome run(FleetPlan plan, Duration time) {
    Scenario model = plan.model();
    return SequentialTrial.run(
        runs -> new Trial(model, plan.controller().beginningAt(0), runs),
        Plan.of(1).withSteps(model.schedule().horizon()),
        time);
  }

  /**
   * Why a plan may not be released, or nothing if it may. Its trial must be a go. With no
   * requirements, it may be released unless it deeply breaches what the ideals forbid.
   *
   * @param time as for {@link #run}
   */
  public static Optional<String> objection(FleetPlan plan, Duration time) {
    Outcome outcome = run(plan, time);
    return switch (outcome.conclusion()) {
      case GO, NONE -> Optional.empty();
      case NO_GO -> Optional.of("It fails " + describe(outcome.failures()) + ".");
      case TOO_FEW_RUNS ->
          Optional.of(
              (SequentialTrial.nextRuns(outcome) > 0
                      ? "Time ran out before the runs could show "
                      : "It is too near its risk for the runs to show ")
                  + describe(outcome.notShown())
                  + ".");
    };
  }

  private static String describe(List<RequirementResult> requirements) {
    return requirements.stream()
        .map(each -> "%s (%s): %s".formatted(each.name(), each.rule().strip(), each.evidence()))
        .collect(Collectors.joining("; "));
  }
}
