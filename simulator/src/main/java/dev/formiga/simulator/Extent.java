package dev.formiga.simulator;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Limits;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.Simulation;
import dev.formiga.runtime.Schedule;

/** How long a trial's runs last and how many there are: as asked, or else what suits the fleet. */
final class Extent {
  private static final int ENDLESS_STEPS = 1000;
  private static final int CYCLES = 3;
  private static final double USUAL_DRAWS = 2e7;

  private Extent() {}

  static int steps(Scenario scenario, Plan plan) {
    Schedule schedule = scenario.schedule();
    int asked = plan.steps() != 0 ? plan.steps() : scenario.simulation().steps();
    if (asked < 0 || asked > Limits.HORIZON)
      throw new InputException(
          "--steps", asked + " is out of range", "Give 1 to " + Limits.HORIZON);
    if (schedule.isEndless()) return asked > 0 ? asked : ENDLESS_STEPS;
    if (schedule.repeats())
      return asked > 0 ? asked : Math.min(Limits.HORIZON, CYCLES * schedule.horizon());
    if (asked <= schedule.horizon()) return asked > 0 ? asked : schedule.horizon();
    throw scenario
        .root()
        .get("horizon")
        .error(
            "a run of " + asked + " steps outlasts the horizon",
            "Ask for fewer steps, or add then: repeat");
  }

  /** A fleet of plants is its own sample, but a verdict or a single plant needs many runs. */
  static int runs(Scenario scenario, Plan plan, int steps) {
    int asked = plan.runs() != 0 ? plan.runs() : scenario.simulation().runs();
    if (asked < 0 || asked > Simulation.MOST_RUNS)
      throw new InputException(
          "--runs", asked + " is out of range", "Give 1 to " + Simulation.MOST_RUNS);
    if (asked > 0) return asked;
    long agents = scenario.swarm().agents();
    boolean fleet = !scenario.swarm().shared() && agents > 1;
    if (fleet && scenario.simulation().requirements().isEmpty()) return 1;
    int usual = fleet || scenario.swarm().shared() ? 100 : 1000;
    int runs = (int) Math.max(fleet ? 1 : 10, Math.min(usual, USUAL_DRAWS / (agents + 20) / steps));
    return runs - runs % (runs >= 100 ? 100 : runs >= 10 ? 10 : 1);
  }
}
