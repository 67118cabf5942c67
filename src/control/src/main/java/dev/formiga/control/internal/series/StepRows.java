package dev.formiga.control.internal.series;

import dev.formiga.control.internal.files.RowTimes;
import dev.formiga.control.internal.files.SeriesTable;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/**
 * A log that is read by time. Each row goes to the nearest step, and the earliest is step 0.
 *
 * <p>The first columns are readings, which hold for one step. The others are inputs, which keep
 * their last value. Where several rows fall on one step, each column takes the nearest value.
 */
public final class StepRows {
  /** A run of more than this many steps with no row is a hole. */
  private static final int HOLE = 10;

  private final RowTimes rows;
  private final int readings;
  private final int width;

  /** The cells of each row in the file's order, with NaN for the empty ones. */
  private double[] cells = new double[0];

  private int filled;

  /**
   * Reads a table.
   *
   * @param keeps whether a row counts
   * @param parser writes a row's numbers into an array, with NaN for its empty cells
   */
  public StepRows(
      SeriesTable table,
      int readings,
      int inputs,
      Predicate<TableRow> keeps,
      BiConsumer<TableRow, double[]> parser) {
    this.readings = readings;
    width = readings + inputs;
    double[] values = new double[width];
    rows =
        table.forEachTime(
            row -> {
              if (!keeps.test(row)) return false;
              parser.accept(row, values);
              add(row, values);
              return true;
            });
    rows.requireNoStrayRows();
    int last = rows.size() - 1;
    Limits.require(
        rows.place(last),
        position(last) + 1,
        Limits.LOG_STEPS,
        "steps from the earliest row to this one",
        "Check this row's time, the log's unit and the scenario's period");
    for (int rank = 0; rank <= last; rank++) {
      rows.requirePlaced(rank);
      if (rank > 0 && rows.seconds(rank) == rows.seconds(rank - 1)) requireAgreement(rank);
    }
  }

  private void add(TableRow row, double[] values) {
    if (filled + width > cells.length) {
      Memory.require(row.place(), 3.0 * Double.BYTES * filled, "this log");
      cells = Arrays.copyOf(cells, 2 * (filled + width));
    }
    System.arraycopy(values, 0, cells, filled, width);
    filled += width;
  }

  private void requireAgreement(int rank) {
    for (int column = 0; column < width; column++) {
      // The difference is NaN, and so not above 0, if either cell is empty.
      if (Math.abs(cell(rank, column) - cell(rank - 1, column)) > 0) throw rows.twoValues(rank);
    }
  }

  private double cell(int rank, int column) {
    return cells[rows.row(rank) * width + column];
  }

  private double position(int rank) {
    return (rows.seconds(rank) - rows.seconds(0)) / rows.step();
  }

  private int step(int rank) {
    return (int) Math.round(position(rank));
  }

  /** The time of step 0 in seconds since 1970, if the log has dates. */
  public OptionalDouble start() {
    return rows.isDated() ? OptionalDouble.of(rows.seconds(0)) : OptionalDouble.empty();
  }

  /**
   * Visits each step's columns, in an array that is used again, with the line of the last row up to
   * it. A missing value is NaN.
   */
  public void forEach(ObjLongConsumer<double[]> visitor) {
    double[] values = new double[width];
    double[] distances = new double[width];
    double[] latest = Vectors.unknown(width);
    for (int step = 0, rank = 0; rank < rows.size(); step++) {
      System.arraycopy(latest, 0, values, 0, width);
      Arrays.fill(distances, Double.POSITIVE_INFINITY);
      for (; rank < rows.size() && step(rank) == step; rank++) {
        double distance = Math.abs(position(rank) - step);
        for (int column = 0; column < width; column++) {
          double cell = cell(rank, column);
          if (Double.isNaN(cell)) continue;
          if (column >= readings) latest[column] = cell;
          if (distance >= distances[column]) continue;
          distances[column] = distance;
          values[column] = cell;
        }
      }
      visitor.accept(values, rows.line(rank - 1));
    }
  }

  /** The number of rows that fall on the same step as an earlier row with another time. */
  public int crowdedRows() {
    int count = 0;
    for (int rank = 1; rank < rows.size(); rank++) {
      if (step(rank) == step(rank - 1) && rows.seconds(rank) > rows.seconds(rank - 1)) count++;
    }
    return count;
  }

  /** Each hole, as in "steps 20 to 39 (between lines 21 and 22)". */
  public List<String> holes() {
    List<String> holes = new ArrayList<>();
    for (int rank = 1; rank < rows.size(); rank++) {
      int from = step(rank - 1) + 1;
      int to = step(rank) - 1;
      if (to - from >= HOLE)
        holes.add(
            "steps "
                + from
                + " to "
                + to
                + " (between lines "
                + rows.line(rank - 1)
                + " and "
                + rows.line(rank)
                + ")");
    }
    return holes;
  }
}
