package dev.formiga.control.internal.series;

import dev.formiga.control.internal.files.RowTimes;
import dev.formiga.control.internal.files.SeriesTable;
import dev.formiga.control.internal.files.SeriesTable.EmptyRows;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.TimeKeys;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Reads a column of a table as a series: by time where it has times, and otherwise by row. */
public final class ColumnSeries {
  private final ColumnKeys keys;
  private final SeriesTable table;

  /** The first row that gives no number, at which a series that is read by row ends. */
  private @Nullable TableRow end;

  private ColumnSeries(ColumnKeys keys) {
    this.keys = keys;
    table = new SeriesTable(keys.file(), List.of(keys.column()), List.of(), keys.time());
  }

  /**
   * Reads a column. If the scenario names no time column, the table is searched for one. Where that
   * column disagrees with the order of the rows, the table is read by time, or is refused if the
   * column could be read in several ways.
   *
   * @param first the step of the first row, if the table is read by row
   * @param used how many rows can be needed, if it is
   */
  public static StepSeries read(ColumnKeys keys, int first, long used) {
    ColumnSeries column = new ColumnSeries(keys);
    SeriesTable table = column.table;
    if (keys.time().namesTime()) return column.byTime();
    if (table.isDated() && keys.time().start() != null) {
      if (!table.isTimeKnown()) throw table.unnamedTime();
      return column.byTime();
    }
    Optional<InputException> disorder = table.disorder(used);
    if (disorder.isEmpty()) return column.byRow(first, used);
    // The earliest row could stand for step 0 or for the first row's step, unless they are one.
    if (table.isTimeKnown() && !table.isDated() && first == 0) return column.byTime();
    throw disorder.get();
  }

  private StepSeries byTime() {
    TimedValues values = new TimedValues(table, keys);
    return new TimedSeries(values, keys, origin(values.rows()));
  }

  /** The file's time of step 0. */
  private double origin(RowTimes rows) {
    TimeKeys time = keys.time();
    String from = keys.from();
    if (from != null) return rows.parse(from, time.location().near("from"));
    if (!rows.isDated()) return rows.seconds(0);
    ZonedDateTime start = time.start();
    if (start != null) return (double) start.toEpochSecond() + start.getNano() / 1e9;
    throw time.location()
        .error(
            time.owner() + " is read by its dates, and nothing says which of them is step 0",
            "Add start to the scenario, as in start: 2027-07-15T00:00[Europe/Oslo], or add from to "
                + time.owner());
  }

  private StepSeries byRow(int first, long used) {
    DoubleStream.Builder read = DoubleStream.builder();
    long[] count = {0};
    table.forEachStep(
        keys.empty() == null ? EmptyRows.INNER_STEPS : EmptyRows.STEPS,
        row -> {
          if (end != null || count[0]++ >= used) return;
          if (keys.hasValue(row)) read.add(keys.value(row));
          else end = row;
        });
    double[] values = read.build().toArray();
    return StepSeries.of(values, first, step -> uncovered(step, first, values.length));
  }

  private InputException uncovered(long step, int first, int rows) {
    String name = keys.time().owner();
    if (end == null || step < first)
      return new InputException(
          keys.file().toString(),
          name
              + " has "
              + Numbers.count(rows, "row")
              + " from step "
              + first
              + " on, and step "
              + step
              + " needs one",
          "Give a row for each step, or use fewer steps");
    if (!end.isMissing(0)) return end.notANumber(0);
    return end.error(
        name + " has no value for step " + (first + rows),
        "Give every step a number, or say what an empty cell stands for, as in empty: 0");
  }
}
