package dev.formiga.control.internal.series;

import dev.formiga.control.internal.files.RowTimes;
import dev.formiga.control.internal.files.SeriesTable;
import dev.formiga.control.internal.files.Table.TableRow;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A column's value at each of its different times, earliest first. */
final class TimedValues {
  /** Up to this many cells that are not numbers are refused only if a step uses them. */
  private static final int MAX_BAD_CELLS = 10_000;

  private final RowTimes rows;

  /** The cells in the file's order, with NaN for those that are not numbers. */
  private final double[] cells;

  private final Map<Long, TableRow> badRowsByLine = new HashMap<>();

  /** The rank of one row for each different time. */
  private final int[] ranks;

  private final double[] seconds;

  /**
   * Reads a table's first wanted column. A row whose cell is empty, with no default, is left out.
   */
  TimedValues(SeriesTable table, ColumnKeys keys) {
    DoubleStream.Builder read = DoubleStream.builder();
    rows =
        table.forEachTime(
            row -> {
              if (keys.lacksValue(row)) return false;
              boolean bad = !keys.hasValue(row) && badRowsByLine.size() < MAX_BAD_CELLS;
              if (bad) badRowsByLine.put(row.line(), row);
              read.add(bad ? Double.NaN : keys.value(row));
              return true;
            });
    // Two rows may well be far apart, as the ends of a ramp.
    if (rows.size() > 2) rows.requireNoStrayRows();
    cells = read.build().toArray();
    ranks = IntStream.range(0, rows.size()).filter(this::isNewTime).toArray();
    seconds = Arrays.stream(ranks).mapToDouble(rows::seconds).toArray();
  }

  private boolean isNewTime(int rank) {
    if (rank == 0 || rows.seconds(rank) > rows.seconds(rank - 1)) return true;
    boolean differs = Double.compare(cell(rank) + 0.0, cell(rank - 1) + 0.0) != 0;
    if (differs && rows.isPlaced(rank)) throw rows.twoValues(rank);
    return false;
  }

  private double cell(int rank) {
    return cells[rows.row(rank)];
  }

  RowTimes rows() {
    return rows;
  }

  int size() {
    return ranks.length;
  }

  int rank(int index) {
    return ranks[index];
  }

  double seconds(int index) {
    return seconds[index];
  }

  /** The index of the last time that is at most this one, or −1. */
  int floor(double time) {
    int found = Arrays.binarySearch(seconds, time);
    return found >= 0 ? found : -found - 2;
  }

  /** A value. One whose cell is not a number, or whose time is not certain, is refused. */
  double value(int index) {
    int rank = ranks[index];
    rows.requirePlaced(rank);
    double value = cell(rank);
    if (!Double.isNaN(value)) return value;
    throw Objects.requireNonNull(badRowsByLine.get((long) rows.line(rank))).notANumber(0);
  }
}
