package dev.formiga.simulator.log;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.log.LogRows.LoggedStep;

/** Finds a scenario's own t for the steps of a log, which may go on past its horizon. */
final class ScenarioTime {
  final Schedule schedule;
  private final boolean hasSignals;

  ScenarioTime(Scenario scenario) {
    schedule = scenario.schedule();
    hasSignals = !scenario.plant().scope().signalNames().isEmpty();
  }

  /** The t of the move from a step. */
  long ofMove(long step) {
    return schedule.ends() || schedule.isEndless() ? step : schedule.move(step);
  }

  /** The t of the state at a step, which is T at the end of each cycle. */
  long ofState(long step) {
    return step == 0 ? 0 : ofMove(step - 1) + 1;
  }

  /** Whether the step lies within the scenario's own plan, and not in one that followed it. */
  boolean isPlanned(LoggedStep step) {
    return !schedule.ends() || step.step() <= schedule.horizon();
  }

  /** False for a step of a plan with another start, whose signals were not this scenario's. */
  boolean knowsSignals(LoggedStep step) {
    if (!hasSignals || schedule.start() == null) return true;
    double due = (double) schedule.microsAt(step.step(), Math.round(1e9 * schedule.period())) / 1e6;
    return Math.abs(step.seconds() - due) < schedule.period() / 2;
  }
}
