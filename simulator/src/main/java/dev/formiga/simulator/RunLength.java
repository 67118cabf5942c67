package dev.formiga.simulator;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.RequirementChecker;
import java.util.ArrayList;
import java.util.List;

/** How long a trial's runs last and how many there are: as asked, or else what suits the fleet. */
final class RunLength {
  private static final int ENDLESS_STEPS = 1000;
  private static final int CYCLES = 3;
  private static final int USUAL_RUNS = 1000;

  /** By default there are enough runs for each risk to allow this many of them to fail. */
  private static final int ALLOWED_FAILURES = 10;

  /** The work of a default trial, in the unit of {@link RunCost}. It takes some seconds. */
  private static final double USUAL_WORK = 1e8;

  private RunLength() {}

  static int steps(Scenario scenario, Plan plan) {
    Schedule schedule = scenario.schedule();
    int asked = plan.steps() != 0 ? plan.steps() : scenario.simulation().steps();
    if (asked < 0 || asked > Limits.HORIZON)
      throw new InputException(
          "`steps`", asked + " is out of range", "Give 1 to " + Limits.HORIZON);
    if (schedule.isEndless()) return asked > 0 ? asked : ENDLESS_STEPS;
    if (!schedule.ends())
      return asked > 0 ? asked : Math.min(Limits.HORIZON, CYCLES * schedule.horizon());
    if (asked <= schedule.horizon()) return asked > 0 ? asked : schedule.horizon();
    throw scenario
        .location()
        .near("horizon")
        .error(
            "a run of " + asked + " steps outlasts the horizon",
            "Ask for fewer steps, or add then: repeat");
  }

  /**
   * The number of runs. One run of many independent plants already gives a standard error, but a
   * verdict or a single plant needs many runs. The default is then 1,000, or fewer if that is too
   * much work, but never too few for a verdict.
   */
  static int runs(List<TrialContext> classes, Plan plan) {
    TrialContext context = classes.get(0);
    Simulation simulation = context.fleet.simulation();
    List<Simulation.Requirement> requirements = new ArrayList<>(simulation.requirements());
    classes.forEach(each -> requirements.addAll(each.scenario.simulation().conditions()));
    int asked = plan.runs() != 0 ? plan.runs() : simulation.runs();
    if (asked < 0 || asked > Simulation.MAX_RUNS)
      throw new InputException(
          "`runs`", asked + " is out of range", "Give 1 to " + Simulation.MAX_RUNS);
    if (asked > 0) return asked;
    boolean fleet = context.size.fleetPlants > 1;
    if (fleet && requirements.isEmpty()) return 1;
    double affordable =
        USUAL_WORK
            / classes.stream().mapToDouble(each -> RunCost.ofStep(each, plan)).sum()
            / context.timeline.steps;
    int runs =
        (int)
            Math.max(
                fleet ? RequirementChecker.MIN_RUNS : 10,
                Math.min(wantedRuns(requirements), affordable));
    return runs - runs % (runs >= 100 ? 100 : runs >= 10 ? 10 : 1);
  }

  /** A small risk needs more runs than usual before a bound can lie within it. */
  private static double wantedRuns(List<Simulation.Requirement> requirements) {
    double runs = USUAL_RUNS;
    for (Simulation.Requirement rule : requirements) {
      if (rule instanceof Simulation.Condition condition && condition.risk() > 0)
        runs = Math.max(runs, ALLOWED_FAILURES / condition.risk());
    }
    return Math.min(runs, Simulation.MAX_RUNS);
  }
}
