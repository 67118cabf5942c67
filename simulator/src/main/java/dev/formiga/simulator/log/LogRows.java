package dev.formiga.simulator.log;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a broadcaster's log that lie between two times. They are streamed. */
final class LogRows {
  final Path file;
  final List<String> headers;
  private final Table table;
  private final Instant from;
  private final Instant to;
  private final int timeColumn;
  private final int stepColumn;
  private final int phaseColumn;

  /** Whether the row before asked agents to act. */
  private boolean wasRunning;

  /**
   * One step of the log.
   *
   * @param followsMove whether agents moved before it, as they have at step 0 of a plan that took
   *     over
   */
  record LoggedStep(OffsetDateTime time, long step, boolean followsMove, TableRow cells) {
    /** A column's number, or NaN if the cell is empty or the column is −1. */
    double number(int column) {
      return column < 0 || cells.isMissing(column) ? Double.NaN : cells.number(column);
    }

    /** The time in seconds since 1970. */
    double seconds() {
      return (double) time.toEpochSecond() + time.getNano() / 1e9;
    }
  }

  /** The rows from one time on, up to but without another. */
  LogRows(Path file, Instant from, Instant to) {
    this.file = file;
    this.from = from;
    this.to = to;
    headers =
        Table.headers(file, BroadcastColumns.FIRST).stream()
            .filter(name -> !name.isEmpty())
            .toList();
    if (!BroadcastColumns.isLog(headers)) {
      throw new InputException(
          file + ":1",
          "this is not a broadcaster's log: it needs the columns "
              + Names.list(BroadcastColumns.FIRST),
          "Give the file that the broadcaster wrote");
    }
    table = Table.open(file, headers);
    timeColumn = broadcastColumn(BroadcastColumns.TIME);
    stepColumn = broadcastColumn(BroadcastColumns.STEP);
    phaseColumn = broadcastColumn(BroadcastColumns.PHASE);
  }

  /** The column with a header, in any letter case if need be, or −1. */
  int column(String header) {
    return Table.position(headers, header);
  }

  /** One of the columns that a broadcaster writes for any scenario, or −1. */
  int broadcastColumn(String header) {
    return column(BroadcastColumns.own(header, headers));
  }

  /** Visits the rows in the file's order. A last row that was cut short is left out. */
  void forEach(Consumer<LoggedStep> visitor) {
    @Nullable TableRow[] unfinished = new TableRow[1];
    wasRunning = false;
    table.forEach(
        row -> {
          if (unfinished[0] != null) visit(unfinished[0], visitor);
          unfinished[0] = row.isShort() ? row : null;
          if (!row.isShort()) visit(row, visitor);
        });
  }

  private void visit(TableRow row, Consumer<LoggedStep> visitor) {
    OffsetDateTime time = time(row);
    Instant instant = time.toInstant();
    boolean followsOn = wasRunning;
    String phase = row.text(phaseColumn).toLowerCase(Locale.ROOT);
    if (!BroadcastColumns.PHASES.contains(phase))
      throw row.error(
          Names.quote(phase) + " is not a phase",
          "Write one of " + Names.list(BroadcastColumns.PHASES));
    wasRunning = phase.equals(BroadcastColumns.RUNNING);
    if (instant.isBefore(from) || !instant.isBefore(to)) return;
    double step = row.number(stepColumn);
    if (step < 0 || step != Math.rint(step))
      throw row.error("the step is not a whole number from 0", "Mend or delete the row");
    visitor.accept(new LoggedStep(time, (long) step, step > 0 || followsOn, row));
  }

  private OffsetDateTime time(TableRow row) {
    try {
      return OffsetDateTime.parse(row.text(timeColumn).replace(' ', 'T'));
    } catch (DateTimeParseException e) {
      throw row.error(
          Names.quote(row.text(timeColumn)) + " is not a time like 2027-07-15T14:30:00.000+02:00",
          "Give the file as the broadcaster wrote it, or delete the row");
    }
  }
}
