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
import java.util.stream.DoubleStream;

/** How long a trial's runs last and how many there are: as asked, or else what suits the fleet. */
final class RunLength {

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
    if (asked == 0) return scenario.simulation().stepsOf(schedule);
    if (!schedule.ends() || asked <= schedule.horizon() || scenario.replanning().isPresent())
      return asked;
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
    double[] risks = risks(requirements, context.fleet);
    if (fleet && requirements.isEmpty() && risks.length == 0) return 1;
    double affordable =
        USUAL_WORK
            / classes.stream().mapToDouble(each -> RunCost.ofStep(each, plan)).sum()
            / context.timeline.steps;
    int runs =
        (int)
            Math.max(
                fleet ? RequirementChecker.MIN_RUNS : 10, Math.min(wantedRuns(risks), affordable));
    return runs - runs % (runs >= 100 ? 100 : runs >= 10 ? 10 : 1);
  }

  /** A small risk needs more runs than usual before a bound can lie within it. */
  private static double wantedRuns(double[] risks) {
    double runs = USUAL_RUNS;
    for (double risk : risks) runs = Math.max(runs, ALLOWED_FAILURES / risk);
    return Math.min(runs, Simulation.MAX_RUNS);
  }

  /** The risks above 0 that the scenario's conditions and limits allow. */
  private static double[] risks(List<Simulation.Requirement> requirements, Scenario fleet) {
    DoubleStream ofConditions =
        requirements.stream()
            .mapToDouble(
                rule -> rule instanceof Simulation.Condition condition ? condition.risk() : 0);
    DoubleStream ofLimits =
        fleet.objective().stream()
            .flatMap(objective -> objective.terms().stream())
            .flatMapToDouble(term -> term.risk().stream());
    return DoubleStream.concat(ofConditions, ofLimits).filter(risk -> risk > 0).toArray();
  }
}
