package dev.formiga.control.fit;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.expr.UnknownConstant;
import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A run of a plant, held in memory: its readings, actions and signals at each step. */
public final class FitLog {
  /** By sensor and then by step, with NaN where there is no reading. */
  final double[][] readings;

  /** By action variable and then by step. The last step's is not used. */
  final double[][] actions;

  /** The meanings of names during this run, in which constants follow the unknown ones. */
  final Scope scope;

  /** The signals that no unknown constant changes, and their values by step. */
  final List<String> signalNames = new ArrayList<>();

  final List<double[]> signals = new ArrayList<>();

  /**
   * For each signal, its formula if it names an unknown constant, and otherwise "". Logs that agree
   * in these share one compiled model.
   */
  final List<String> signalForms = new ArrayList<>();

  private final String name;
  private final List<String> warnings;

  private FitLog(
      String name,
      Scenario during,
      double[][] readings,
      double[][] actions,
      List<String> warnings) {
    this.name = name;
    this.readings = readings;
    this.actions = actions;
    this.warnings = warnings;
    if (readingsFrom(0) == 0)
      throw new InputException(name, "the log has no readings", "Add a row for each step");
    scope = during.plant().scope().followingUnknowns();
    FitEquations equations = new FitEquations(during);
    for (Signal signal : scope.signals()) {
      boolean follows =
          scope.unknowns().stream()
              .map(UnknownConstant::name)
              .anyMatch(signal.formula().names(scope)::contains);
      signalForms.add(follows ? signal.formula().text() : "");
      if (follows) continue;
      signalNames.add(signal.name());
      signals.add(valuesOf(signal, equations));
    }
  }

  /**
   * A signal must cover the steps that use it. The last step is only read, and no move starts from
   * it.
   */
  private double[] valuesOf(Signal signal, FitEquations equations) {
    boolean isRead = equations.sensors.stream().anyMatch(each -> each.uses(signal.name(), scope));
    boolean moves =
        equations.step.next().stream().anyMatch(each -> each.uses(signal.name(), scope))
            || equations.step.withScope(scope).weightsUse(signal.name());
    int used = isRead ? steps() : moves ? steps() - 1 : 0;
    IntToDoubleFunction byStep = signal.byStep(scope);
    double[] values = new double[steps()];
    for (int t = 0; t < used; t++) values[t] = byStep.applyAsDouble(t);
    return values;
  }

  /** Reads a CSV file as the scenario's {@code log} says. */
  public static FitLog read(Scenario scenario, Path file) {
    int sensors = new FitEquations(scenario).sensors.size();
    ReadingSeries series = new ReadingSeries(scenario, file);
    int steps = series.check();
    int actionCount = scenario.plant().actions().dimension();
    int signalCount = scenario.plant().scope().signals().size();
    // A fit adds its predictions, their stds and its residuals, and a test its own.
    Memory.requireMore(
        file.toString(),
        8.0 * steps * (6 * sensors + actionCount + signalCount),
        "fitting this log");
    double[][] readings = new double[sensors][steps];
    double[][] actions = new double[actionCount][steps];
    int[] step = {0};
    series.forEach(
        (before, reading) -> {
          int t = step[0]++;
          for (int s = 0; s < sensors; s++) readings[s][t] = reading[s];
          for (int v = 0; t > 0 && v < actionCount; v++) actions[v][t - 1] = before.mean(v);
        });
    return new FitLog(file.toString(), series.scenario(), readings, actions, series.warnings());
  }

  /**
   * A log from arrays. Its signals are the scenario's own.
   *
   * @param readings for each step, a value for each sensor, which is NaN if it is missing
   * @param actions for each step, the action that was taken after its readings
   */
  public static FitLog of(Scenario scenario, double[][] readings, double[][] actions) {
    Location at = Location.inCode("log");
    int steps = readings.length;
    int sensors = new FitEquations(scenario).sensors.size();
    int actionCount = scenario.plant().actions().dimension();
    Checks.shape(at.near("actions"), actions, steps, actionCount);
    for (int t = 0; t < steps; t++) {
      Checks.count(at.near("readings"), readings[t].length, sensors);
      for (double value : readings[t]) {
        if (!Double.isNaN(value)) Checks.finite(at.near("readings"), value);
      }
    }
    return new FitLog(
        "the log", scenario, columns(readings, sensors), columns(actions, actionCount), List.of());
  }

  private static double[][] columns(double[][] rows, int count) {
    return IntStream.range(0, count)
        .mapToObj(column -> Arrays.stream(rows).mapToDouble(row -> row[column]).toArray())
        .toArray(double[][]::new);
  }

  /** The path of its file, or "the log" if it has none. */
  public String name() {
    return name;
  }

  /** The number of steps, counting those with no reading. */
  public int steps() {
    return readings[0].length;
  }

  /** What the user should know about how the rows became steps. */
  public List<String> warnings() {
    return warnings;
  }

  /** Refuses a warm-up that leaves no reading of this log to predict. */
  public void requireReadingsAfter(int warmUp) {
    if (warmUp < 0)
      throw new InputException("`warm-up`", warmUp + " is negative", "Give 0 or more steps");
    if (readingsFrom(warmUp) == 0)
      throw new InputException(
          name,
          "no reading is left to predict after a warm-up of " + Numbers.count(warmUp, "step"),
          "Give a shorter `warm-up`, or a longer log");
  }

  /** The number of readings from a step on. */
  long readingsFrom(int step) {
    return Arrays.stream(readings)
        .flatMapToDouble(values -> Arrays.stream(values).skip(step))
        .filter(value -> !Double.isNaN(value))
        .count();
  }
}
