package dev.formiga.control.filter;

import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.series.HorizonSeries;
import dev.formiga.control.internal.series.StepSeries;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** Gathers a log's columns of signals, and works out a scenario's signals over the log's steps. */
final class LoggedSignals {
  private final List<String> names;
  private final Path file;
  private final List<DoubleStream.Builder> columns = new ArrayList<>();
  private final double[] latest;
  private int steps;

  /** Starts before step 0, given the signals that the log has a column for. */
  LoggedSignals(List<String> names, Path file) {
    this.names = names;
    this.file = file;
    names.forEach(name -> columns.add(DoubleStream.builder()));
    latest = new double[names.size()];
  }

  /** Takes the next step's values, from a position on. One that is missing keeps its last value. */
  void add(double[] values, int from, long line) {
    // Until the steps have doubled again, each value may be held in two copies.
    if (Integer.bitCount(steps) == 1)
      Memory.require(
          file + ":" + line,
          4.0 * Double.BYTES * steps * latest.length,
          "keeping the signals of all the steps from the earliest row to the one after this");
    for (int i = 0; i < latest.length; i++) {
      if (!Double.isNaN(values[from + i])) latest[i] = values[from + i];
      else if (steps == 0)
        throw new InputException(
            file + ":" + line,
            "the signal " + Names.quote(names.get(i)) + " is missing at the first step",
            "Give it a value there; later rows may leave it out");
      columns.get(i).add(latest[i]);
    }
    steps++;
  }

  /**
   * The scenario with its signals as they were during the log. Call it once, after the last step.
   *
   * @param start the time of the log's step 0 in seconds since 1970, if it has dates
   */
  Scenario applyTo(Scenario scenario, OptionalDouble start) {
    Schedule log = new Schedule(Math.max(1, steps - 1), false, 0);
    List<Signal> signals = new ArrayList<>();
    for (Signal own : scenario.plant().scope().signals()) {
      Signal signal = duringLog(own, scenario.schedule(), start);
      StepSeries series = signal.series();
      signals.add(series == null ? signal : signal.withSeries(HorizonSeries.of(series, log)));
    }
    return scenario.withSignals(signals);
  }

  /** The step of a repeating schedule at which the log begins, which is 0 unless dates say. */
  private static int stepInCycle(Schedule schedule, OptionalDouble logStart) {
    OffsetDateTime start = schedule.start();
    if (start == null || logStart.isEmpty()) return 0;
    double since = logStart.getAsDouble() - (double) start.toInstant().toEpochMilli() / 1000;
    return Math.floorMod(Math.round(since / schedule.period()), schedule.horizon());
  }

  private Signal duringLog(Signal signal, Schedule schedule, OptionalDouble start) {
    int column = names.indexOf(signal.name());
    if (column >= 0)
      return signal.withSeries(
          StepSeries.of(columns.get(column).build().toArray(), 0, signal.formula().location()));
    if (schedule.repeats() && !schedule.isEndless())
      return signal.repeatingEvery(schedule.horizon(), stepInCycle(schedule, start));
    return start.isPresent() ? signal.startingAt(start.getAsDouble()) : signal;
  }
}
