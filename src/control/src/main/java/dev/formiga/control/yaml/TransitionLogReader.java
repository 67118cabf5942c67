package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.RowTimes;
import dev.formiga.control.internal.files.SeriesTable;
import dev.formiga.control.internal.files.SeriesTable.EmptyRows;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.ValueCells;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.plants.markov.MarkovPlant;
import dev.formiga.control.model.plants.markov.TransitionCounts;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads {@code transitions: {log: FILE}}: rows of a state, its action, and perhaps an agent. */
final class TransitionLogReader {
  private static final int MISSING = -1;

  /** The columns that tell one run of moves from another. A log may have any of them. */
  private static final List<String> AGENT_COLUMNS =
      List.of("agent", "episode", "machine", "device", "robot");

  /** The bytes that a row takes while the rows are put in the order of their times. */
  private static final double ROW_BYTES = 80;

  private record LoggedRow(int agent, int state, int action) {}

  private record TimedRow(LoggedRow row, int rank) {}

  private final NamedSpace states;
  private final Space actions;
  private final Path file;
  private final SeriesTable table;
  private final int[] agentColumns;
  private final Map<List<String>, Integer> agents = new HashMap<>();
  private final TransitionCounts counts;

  private TransitionLogReader(Node node, NamedSpace states, Space actions, StepTimes steps) {
    this.states = states;
    this.actions = actions;
    file = node.allow("log", "time", "unit", "zone", "format").get("log").toFile();
    List<String> columns = actions.dimension() == 0 ? List.of("state") : List.of("state", "action");
    table = new SeriesTable(file, columns, AGENT_COLUMNS, ColumnReader.time(node, steps));
    agentColumns =
        IntStream.range(columns.size(), columns.size() + AGENT_COLUMNS.size())
            .filter(table::has)
            .toArray();
    counts = new TransitionCounts(states, actions);
  }

  /** Whether the transitions name a log. An action that is named log has a matrix there. */
  static boolean isLog(Node node, Space actions) {
    return node.isMap()
        && node.has("log")
        && (actions.indexOf("log") < 0 || !hasEveryAction(node, actions));
  }

  private static boolean hasEveryAction(Node node, Space actions) {
    return actions instanceof NamedSpace named && named.names().stream().allMatch(node::has);
  }

  static MarkovPlant read(Node node, NamedSpace states, Space actions, StepTimes steps) {
    TransitionLogReader reader = new TransitionLogReader(node, states, actions, steps);
    Memory.require(node.place(), 20.0 * states.size() * actions.size(), "these transitions");
    if (reader.table.isTimeKnown()) reader.countByTime();
    else reader.countByRow();
    if (reader.counts.isEmpty())
      throw node.get("log")
          .error(
              node.get("log").text() + " has no two rows of one agent that are one step apart",
              "Log a row at each step. If the rows have times, check the scenario's period");
    return reader.counts.toPlant();
  }

  private void countByRow() {
    Optional<InputException> disorder = table.disorder(Long.MAX_VALUE);
    if (disorder.isPresent()) throw disorder.get();
    Map<Integer, LoggedRow> latest = new HashMap<>();
    table.forEachStep(
        EmptyRows.STEPS_IF_ALL_WANTED,
        cells -> {
          // A row with nothing in it is a step of no agent in particular.
          if (cells.isEmpty() && agentColumns.length > 0) return;
          LoggedRow row = parse(cells);
          LoggedRow before = latest.put(row.agent, row);
          if (before != null) count(before, row);
        });
  }

  private void countByTime() {
    List<LoggedRow> rows = new ArrayList<>();
    RowTimes times =
        table.forEachTime(
            cells -> {
              if (Integer.bitCount(rows.size()) == 1)
                Memory.require(file.toString(), 2 * ROW_BYTES * rows.size(), "this log");
              return rows.add(parse(cells));
            });
    Map<Integer, TimedRow> latest = new HashMap<>();
    for (int rank = 0; rank < times.size(); rank++) {
      times.requirePlaced(rank);
      LoggedRow row = rows.get(times.row(rank));
      TimedRow before = latest.put(row.agent, new TimedRow(row, rank));
      if (before == null) continue;
      double seconds = times.seconds(rank) - times.seconds(before.rank);
      long apart = Math.round(seconds / times.step());
      if (apart == 1) count(before.row, row);
      else if (apart == 0 && !(seconds == 0 && row.equals(before.row)))
        throw times.error(
            rank,
            "this row and line " + times.line(before.rank) + " fall on one step",
            "Tell machines or episodes apart in a column named agent, or correct the period");
    }
  }

  private void count(LoggedRow from, LoggedRow to) {
    if (from.state != MISSING && from.action != MISSING && to.state != MISSING)
      counts.add(from.state, from.action, to.state);
  }

  private LoggedRow parse(TableRow row) {
    List<String> agent = new ArrayList<>(agentColumns.length);
    for (int column : agentColumns) agent.add(row.text(column));
    if (agent.contains(""))
      throw row.error(
          "this row does not say whose it is", "Name its agent or episode on every row");
    return new LoggedRow(
        agents.computeIfAbsent(agent, name -> agents.size()),
        member(row, 0, states),
        actions.dimension() == 0 ? 0 : member(row, 1, actions));
  }

  private static int member(TableRow row, int column, Space space) {
    if (ValueCells.isMissing(row, column, space, 0)) return MISSING;
    return (int) ValueCells.read(row, column, space, 0);
  }
}
