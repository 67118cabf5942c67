package dev.formiga.simulator.log;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.internal.files.ValueCells;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a log shows of a shared plant's state, and where the scenario wanted that to be. */
final class LoggedPlant {
  final Space states;

  /** For each variable, the columns of its direct reading and of its estimate, or −1. */
  final int[] readings;

  final int[] estimates;
  private final ScenarioTime time;
  private final TargetTrajectory ideal;

  /** The ideal's mean by the scenario's own t, since a long log passes each many times. */
  private final Map<Long, double[]> targets = new HashMap<>();

  LoggedPlant(Scenario scenario, LogRows rows, ScenarioTime time) {
    this.time = time;
    states = scenario.plant().states();
    ideal = new TargetTrajectory(scenario);
    List<String> variables = states.variables();
    Sensors sensors = scenario.sensors().orElse(null);
    List<String> read = sensors == null ? variables : sensors.names();
    readings = new int[variables.size()];
    Arrays.fill(readings, -1);
    for (int i = 0; i < read.size(); i++) {
      int variable = sensors == null ? i : sensors.measured(i);
      if (variable >= 0) readings[variable] = rows.column(read.get(i));
    }
    estimates =
        variables.stream().mapToInt(name -> rows.column(name + BroadcastColumns.MEAN)).toArray();
    if (read.stream().anyMatch(name -> rows.column(name) >= 0)) return;
    throw new InputException(
        rows.file + ":1",
        "the log has no column for any of this scenario's readings: " + Names.list(read),
        "Give the scenario that the fleet ran");
  }

  /** A variable's value in a column, or NaN. A name stands for its position. */
  double value(LoggedStep step, int column, int variable) {
    if (column < 0 || step.cells().isMissing(column)) return Double.NaN;
    if (!(states instanceof NamedSpace named))
      return ValueCells.read(step.cells(), column, states, variable);
    String text = step.cells().name(column);
    if (named.indexOf(text) >= 0) return named.indexOf(text);
    throw step.cells()
        .error("there is no state " + Names.quote(text), Names.suggest(text, named.names()));
  }

  /** A variable's estimate, or its reading at a step that has none, or else NaN. */
  double state(LoggedStep step, int variable) {
    double estimate = value(step, estimates[variable], variable);
    return Double.isNaN(estimate) ? value(step, readings[variable], variable) : estimate;
  }

  /** The mean of {@code ideal.state} for a variable, or NaN where there is none. */
  double target(LoggedStep step, int variable) {
    if (states instanceof NamedSpace || !ideal.concerns(variable)) return Double.NaN;
    if (step.step() == 0 || !time.isPlanned(step) || !time.knowsSignals(step)) return Double.NaN;
    long t = time.schedule.isEndless() ? 1 : time.ofState(step.step());
    double[] mean = targets.computeIfAbsent(t, this::idealMean);
    return mean.length == 0 ? Double.NaN : mean[variable];
  }

  private double[] idealMean(long t) {
    TargetTrajectory.StepTarget target = ideal.at(t);
    return target == null ? new double[0] : target.mean();
  }
}
