package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row of a file that names its columns, which may stand below a title.
 *
 * @param sheet the file, with the separator under which the row was found
 * @param names the row's cells. They are all empty if the file has no header
 * @param line the row's line, or 0 if the file has no header
 */
record Header(Sheet sheet, List<String> names, long line) {
  private static Header of(Sheet sheet, SheetRow row) {
    return new Header(sheet, row.cells(), row.line());
  }

  /** Finds the row that has the most of these names, under any separator. */
  static Header naming(Path file, List<String> columns) {
    Header best = null;
    InputException unreadable = null;
    for (char separator : Sheet.SEPARATORS) {
      try {
        best = best(new Sheet(file, separator), columns, best);
      } catch (InputException e) {
        unreadable = e;
      }
    }
    if (unreadable != null && (best == null || best.count(columns) < columns.size()))
      throw unreadable;
    if (best == null)
      throw new InputException(
          file.toString(), "the file is empty", "Give it a header with " + Names.list(columns));
    return best;
  }

  /** Finds the row that has the most wanted columns. The widest wins a tie, so a title loses. */
  private static @Nullable Header best(
      Sheet sheet, List<String> columns, @Nullable Header bestSoFar) {
    Header best = bestSoFar;
    long most = best == null ? -1 : best.count(columns);
    for (SheetRow row : sheet.head()) {
      if (row.filled() == 0) continue;
      Header header = of(sheet, row);
      long found = header.count(columns);
      boolean words = row.cells().stream().noneMatch(Cells::isNumber);
      if (best == null
          || found > most
          || (found == most && words && header.filled() > best.filled())) {
        best = header;
        most = found;
      }
      // A lone number is the first value of a single column, so no header can follow it.
      if (!words && found == 0 && row.filled() == 1) break;
    }
    return best;
  }

  /**
   * Finds the header of a file whose columns are all given by position. It is the fullest row of
   * words that is as wide as most rows are, and that stands above all such rows of data.
   */
  static Header aboveData(Path file) {
    Sheet sheet = splitting(file);
    int width = usualWidth(sheet);
    return sheet.head().stream()
        .filter(row -> row.width() >= Math.min(width, 2))
        .takeWhile(row -> row.width() != width || !row.hasData())
        .filter(row -> row.filled() > 0 && !row.hasData())
        .map(row -> of(sheet, row))
        .min(
            Comparator.comparing((Header header) -> header.names.size() != width)
                .thenComparing(header -> -header.filled()))
        .orElse(new Header(sheet, Collections.nCopies(width, ""), 0));
  }

  /** The file under the first separator that splits most of its rows. */
  private static Sheet splitting(Path file) {
    for (char separator : Sheet.SEPARATORS) {
      Sheet sheet = new Sheet(file, separator);
      // Commas under a header of one cell are decimal.
      boolean decimal =
          separator == ','
              && sheet.head().stream().allMatch(row -> row.width() == 1 || row.hasData())
              && sheet.head().stream().limit(1).anyMatch(row -> row.width() == 1);
      if (usualWidth(sheet) > 1 && !decimal) return sheet;
    }
    return new Sheet(file, Sheet.SEPARATORS.get(0));
  }

  private static int usualWidth(Sheet sheet) {
    int[] widths = sheet.head().stream().mapToInt(SheetRow::width).sorted().toArray();
    return widths.length == 0 ? 1 : widths[widths.length / 2];
  }

  /** The position of a name, in any letter case if need be, or −1. */
  int position(String name) {
    return position(names, name);
  }

  /** The position of a name among some headers, or −1. A space may stand for an underscore. */
  static int position(List<String> names, String name) {
    if (names.contains(name)) return names.indexOf(name);
    String words = name.replace('_', ' ');
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name) || names.get(i).equalsIgnoreCase(words))
        .findFirst()
        .orElse(-1);
  }

  /** The position of a name that must be there once. */
  int require(String name) {
    int position = position(name);
    String wanted = Names.quote(name);
    if (position < 0)
      throw error(
          "there is no column " + wanted + "; the columns are " + Names.list(names),
          "Name a column " + wanted);
    if (names.lastIndexOf(names.get(position)) != position)
      throw error("two columns are named " + wanted, "Rename or remove one");
    return position;
  }

  private long count(List<String> columns) {
    return columns.stream().filter(name -> position(name) >= 0).count();
  }

  /** The number of cells up to the last one that holds anything. */
  int filled() {
    int count = names.size();
    while (line > 0 && count > 0 && names.get(count - 1).isEmpty()) count--;
    return count;
  }

  /** A problem with the header, to throw. */
  InputException error(String cause, String fix) {
    return new InputException(sheet.place(Math.max(1, line)), cause, fix);
  }
}
