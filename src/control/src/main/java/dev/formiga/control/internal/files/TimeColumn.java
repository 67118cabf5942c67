package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * A column that says when each row of a table holds, or several that do so together.
 *
 * @param positions where the columns are in a row
 * @param scales the ways in which the cells could be meant, the usual one first
 */
record TimeColumn(List<Integer> positions, CellFormat kind, List<Scale> scales) {
  /** What the cells are. */
  enum CellFormat {
    /** Dates, clock times, or numbers whose header gives their unit. */
    TIMES,
    /** Numbers whose header gives no unit. */
    PLAIN_NUMBERS,
    /** A count of steps. */
    STEPS,
    /** Text that is no known form of time, under a header that calls it one. */
    UNREADABLE
  }

  /**
   * One way to read the cells.
   *
   * @param seconds a row's time, or NaN if it cannot be read
   * @param resolution the least difference that two cells can show, or 0 if they have fractions
   * @param cycle the span after which the cells start again, as a clock does each day, or 0
   */
  record Scale(ToDoubleFunction<CsvRecord> seconds, double resolution, double cycle) {
    /** The seconds from one time to the next. A long way back is the start of a new cycle. */
    double gap(double before, double after) {
      double gap = after - before;
      return gap < -cycle / 2 && gap > -cycle ? gap + cycle : gap;
    }
  }

  /** Its cells in a row, or its names in the header. */
  String text(CsvRecord row) {
    return positions.stream()
        .map(at -> Sheet.cell(row, at))
        .collect(Collectors.joining(" "))
        .strip();
  }

  /** Whether a row leaves its time out. */
  boolean isMissing(CsvRecord row) {
    for (int at : positions) {
      if (Sheet.isMissing(Sheet.cell(row, at))) return true;
    }
    return false;
  }
}
