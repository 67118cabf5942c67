package dev.formiga.control.filter;

import dev.formiga.control.internal.files.SeriesTable;
import dev.formiga.control.internal.files.SeriesTable.EmptyRows;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.TimeKeys;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.series.StepRows;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A CSV log of readings, and of the actions that were taken after them, read as a scenario's {@link
 * LogFormat} says. A log whose rows are consecutive steps is streamed. One that is read by time is
 * held in memory.
 */
public final class ReadingSeries {
  private static final int HOLES_NAMED = 5;

  private final Path file;
  private final LogColumns columns;
  private final SeriesTable table;
  private final Predicate<TableRow> keeps;

  /**
   * The signals that the file has a column for, and the number of each one's column in the table.
   */
  private final Map<String, Integer> signalColumns = new LinkedHashMap<>();

  /** The rows by step, or null if they are consecutive steps as they stand. */
  private final @Nullable StepRows timed;

  private final Scenario scenario;

  /** Finds the columns, and refuses a file that lacks one or whose times cannot be made steps. */
  public ReadingSeries(Scenario scenario, Path file) {
    this.file = file;
    Sensors sensors = Filters.sensors(scenario);
    List<String> headers = BroadcastColumns.headers(file);
    boolean ofBroadcaster = !headers.isEmpty();
    columns =
        new LogColumns(
            scenario.plant(),
            sensors,
            ofBroadcaster && scenario.swarm().shared() ? new BroadcastColumns(scenario) : null);
    LogFormat log = ofBroadcaster ? formatOfBroadcaster(scenario, headers) : scenario.log();
    List<String> signals = scenario.plant().scope().signalNames();
    List<String> names = new ArrayList<>(columns.sensors);
    names.addAll(columns.actions);
    // The table numbers its columns in this order: readings, actions, signals that the log renames,
    // other signals, and then the time and the phase of a broadcaster's log.
    int firstSignal = names.size();
    signals.stream().filter(log::renames).forEach(names::add);
    List<String> required = names.stream().map(log::header).toList();
    // A sensor with a signal's name has the column to itself.
    List<String> optional = signals.stream().filter(name -> !names.contains(name)).toList();
    names.addAll(optional);
    TimeKeys keys = log.timeKeys(scenario.schedule());
    List<String> extra = new ArrayList<>(optional);
    if (ofBroadcaster) {
      extra.add(BroadcastColumns.own(BroadcastColumns.TIME, headers));
      extra.add(BroadcastColumns.own(BroadcastColumns.PHASE, headers));
    }
    keeps =
        ofBroadcaster && keys.namesTime()
            ? BroadcastColumns.withoutRepeats(names.size(), names.size() + 1)
            : row -> true;
    table = new SeriesTable(file, required, keys.namesTime() ? extra : optional, keys);
    for (int column = firstSignal; column < names.size(); column++) {
      if (table.has(column)) signalColumns.put(names.get(column), column);
    }
    timed = keys.namesTime() || needsDates(scenario) ? byTime() : byFoundTime();
    this.scenario = signals.isEmpty() ? scenario : withLoggedSignals(scenario);
  }

  /** A broadcaster's log has its own form, whatever the scenario says about other logs. */
  private static LogFormat formatOfBroadcaster(Scenario scenario, List<String> headers) {
    LogFormat plain = new LogFormat();
    return scenario.schedule().period() > 0
        ? plain.withTime(BroadcastColumns.own(BroadcastColumns.TIME, headers))
        : plain;
  }

  /** Whether the log's dates, which the scenario does not name, say where to read its signals. */
  private boolean needsDates(Scenario given) {
    boolean followsDates =
        given.plant().scope().signals().stream()
            .filter(signal -> !signalColumns.containsKey(signal.name()))
            .anyMatch(signal -> signal.series() != null || given.schedule().repeats());
    if (!followsDates || given.schedule().start() == null || !table.isDated()) return false;
    if (!table.isTimeKnown()) throw table.unnamedTime();
    return true;
  }

  /**
   * The scenario with its signals as they were during the log. Make the filter from this one,
   * because a column with a signal's name replaces that signal.
   */
  public Scenario scenario() {
    return scenario;
  }

  private Scenario withLoggedSignals(Scenario given) {
    LoggedSignals signals = new LoggedSignals(List.copyOf(signalColumns.keySet()), file);
    forEachStep((values, line) -> signals.add(values, width() - signalColumns.size(), line));
    return signals.applyTo(given, timed == null ? OptionalDouble.empty() : timed.start());
  }

  /** The number of a step's values: its readings, then its action, then its signals. */
  private int width() {
    return columns.sensors.size() + columns.actions.size() + signalColumns.size();
  }

  private StepRows byTime() {
    return new StepRows(
        table, columns.sensors.size(), width() - columns.sensors.size(), keeps, this::parse);
  }

  /**
   * Reads by a time column that the scenario does not name, if the rows' order disagrees with it.
   */
  private @Nullable StepRows byFoundTime() {
    Optional<InputException> disorder = table.disorder(Long.MAX_VALUE);
    if (disorder.isEmpty()) return null;
    if (!table.isTimeKnown()) throw disorder.get();
    StepRows rows = byTime();
    // Rows that are closer than steps more likely show a wrong period than a wish to drop some.
    if (rows.crowdedRows() > 0) throw disorder.get();
    return rows;
  }

  private void parse(TableRow row, double[] values) {
    int sensors = columns.sensors.size();
    for (int i = 0; i < sensors; i++) values[i] = columns.reading(row, i);
    for (int v = 0; v < columns.actions.size(); v++) values[sensors + v] = columns.action(row, v);
    int at = sensors + columns.actions.size();
    for (int column : signalColumns.values())
      values[at++] = row.isMissing(column) ? Double.NaN : row.numberOrSwitch(column);
  }

  /**
   * Visits each step with the action that led to it and its reading, as {@link Filter#next} takes
   * them.
   */
  public void forEach(BiConsumer<Input, double[]> visitor) {
    int sensors = columns.sensors.size();
    double[] action = new double[columns.actions.size()];
    long[] lineOfAction = {0};
    forEachStep(
        (values, line) -> {
          Input input = lineOfAction[0] == 0 ? Input.NONE : input(action, lineOfAction[0]);
          visitor.accept(input, Arrays.copyOf(values, sensors));
          System.arraycopy(values, sensors, action, 0, action.length);
          lineOfAction[0] = line;
        });
  }

  /** Visits each step's columns, with the line of its row or of the last row before it. */
  private void forEachStep(ObjLongConsumer<double[]> visitor) {
    if (timed != null) {
      timed.forEach(visitor);
      return;
    }
    double[] values = new double[width()];
    table.forEachStep(
        EmptyRows.STEPS_IF_ALL_WANTED,
        row -> {
          parse(row, values);
          visitor.accept(values, row.line());
        });
  }

  private Input input(double[] action, long line) {
    Space space = scenario.plant().actions();
    if (action.length == 0) return space.size() == 1 ? Input.known(space.point(0)) : Input.NONE;
    for (int v = 0; v < action.length; v++) {
      if (Double.isNaN(action[v]))
        throw new InputException(
            file + ":" + line,
            "the action " + Names.quote(columns.actions.get(v)) + " is missing",
            "Give the action taken after each reading; only the last row may leave it out");
    }
    return columns.broadcast == null ? Input.known(action) : columns.broadcast.action(action);
  }

  /** Reads every row, refusing the first bad one, and counts the steps. */
  public int check() {
    int[] steps = {0};
    forEach((action, reading) -> steps[0]++);
    return steps[0];
  }

  /** What the user should know about how the rows became steps. */
  public List<String> warnings() {
    if (timed == null) return List.of();
    List<String> warnings = new ArrayList<>();
    List<String> holes = columns.actions.isEmpty() ? List.of() : timed.holes();
    if (!holes.isEmpty())
      warnings.add(
          file
              + " has "
              + Numbers.count(holes.size(), "hole")
              + ", through which the last action was taken to hold: "
              + String.join(", ", holes.subList(0, Math.min(HOLES_NAMED, holes.size())))
              + (holes.size() > HOLES_NAMED ? ", and more." : "."));
    int crowded = timed.crowdedRows();
    if (crowded > 0)
      warnings.add(
          file
              + " has "
              + Numbers.count(crowded, "row")
              + " on a step that another row has too. Each step took the values nearest to its time.");
    return warnings;
  }
}
