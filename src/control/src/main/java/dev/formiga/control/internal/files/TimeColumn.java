package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Names;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * A column that says when each row of a table holds, or several that do so together.
 *
 * @param positions where the columns are in a row
 * @param scales the ways in which the cells could be meant, the usual one first
 */
record TimeColumn(List<Integer> positions, CellFormat kind, Anchor anchor, List<Scale> scales) {
  /** What the cells are. */
  enum CellFormat {
    /** Dates, clock times, or numbers whose unit is known. */
    TIMES,
    /** Numbers whose header gives no unit. */
    PLAIN_NUMBERS,
    /** A count of steps. */
    STEPS,
    /** Text that is no known form of time, under a header that calls it one. */
    UNREADABLE
  }

  /** What ties the cells to the calendar. */
  enum Anchor {
    /** Nothing does: they are numbers or times of day. */
    NONE,
    /** They are dates with no offset. */
    LOCAL,
    /** They are dates with no offset, but with a zone's name or abbreviation. */
    NAMED_ZONE,
    /** They are dates with an offset. */
    INSTANT
  }

  /**
   * One way to read the cells.
   *
   * @param reader gives the time in a row's cells, which it asks for by position, or NaN
   * @param resolution the least difference that two cells can show, or 0 if they have fractions
   * @param cycle the span after which the cells start again, as a clock does each day, or 0
   */
  record Scale(ToDoubleFunction<IntFunction<String>> reader, double resolution, double cycle) {
    /** A row's time, or NaN if it cannot be read. */
    double seconds(SheetRow row) {
      return reader.applyAsDouble(row::cell);
    }

    /** The seconds from one time to the next. A long way back is the start of a new cycle. */
    double gap(double before, double after) {
      double gap = after - before;
      return gap < -cycle / 2 && gap > -cycle ? gap + cycle : gap;
    }
  }

  /** Its cells in a row. */
  String text(SheetRow row) {
    return join(positions, row::cell);
  }

  /** The cells at some positions, with a space between them. */
  static String join(List<Integer> positions, IntFunction<String> cells) {
    if (positions.size() == 1) return cells.apply(positions.get(0));
    return positions.stream().map(cells::apply).collect(Collectors.joining(" ")).strip();
  }

  /** The time of a text that is written as a single column's cells are, or NaN. */
  double parse(String text, Scale scale) {
    return positions.size() == 1 ? scale.reader().applyAsDouble(at -> text) : Double.NaN;
  }

  /** Its headers in quotes, or its position if it has none. */
  String name(Header header) {
    String name = join(positions, header.names()::get);
    return name.isEmpty() ? String.valueOf(positions.get(0) + 1) : Names.quote(name);
  }

  /** The key that names it in a scenario. */
  String key(Header header) {
    List<String> parts =
        positions.stream()
            .map(
                at -> {
                  String name = header.names().get(at);
                  if (name.isEmpty()) return String.valueOf(at + 1);
                  return name.matches("\\p{L}[\\p{L}\\d_]*") ? name : Names.quote(name);
                })
            .toList();
    return "time: " + (parts.size() == 1 ? parts.get(0) : parts);
  }

  /** Whether a row leaves its time out. */
  boolean isMissing(SheetRow row) {
    for (int at : positions) {
      if (Cells.isMissing(row.cell(at))) return true;
    }
    return false;
  }
}
