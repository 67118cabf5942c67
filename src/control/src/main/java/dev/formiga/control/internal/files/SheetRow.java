package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.util.Arrays;
import java.util.List;

/** The cells of one row of a {@link Sheet}, without the spaces around them. */
final class SheetRow {
  private final String[] cells;
  private final long line;

  private SheetRow(String[] cells, long line) {
    this.cells = cells;
    this.line = line;
  }

  /** The line on which it starts. */
  long line() {
    return line;
  }

  /** The number of cells, which is 1 for a blank line. */
  int width() {
    return cells.length;
  }

  List<String> cells() {
    return List.of(cells);
  }

  /** A cell's text. It is empty past the end of a short row. */
  String cell(int position) {
    return position < cells.length ? cells[position] : "";
  }

  /** The number of cells up to the last one that holds anything. */
  int filled() {
    int count = cells.length;
    while (count > 0 && cells[count - 1].isEmpty()) count--;
    return count;
  }

  /** Whether a cell is {@linkplain Cells#isData data}, as none is in a header or a row of units. */
  boolean hasData() {
    return Arrays.stream(cells).anyMatch(Cells::isData);
  }

  /**
   * Makes rows from the parser's characters. Long tables repeat most cells of the row above, and
   * such a cell shares that row's string, which saves its memory and the work of hashing it again.
   */
  static final class Builder extends AbstractBaseCsvCallbackHandler<SheetRow> {
    private static final int MAX_CELLS = 1 << 14;

    /** The latest cell in each column. */
    private String[] latest = {""};

    @Override
    protected void handleField(int column, char[] text, int offset, int length, boolean quoted) {
      if (column == latest.length) widen();
      int from = offset;
      int to = offset + length;
      while (from < to && Character.isWhitespace(text[from])) from++;
      while (from < to && Character.isWhitespace(text[to - 1])) to--;
      if (!matches(latest[column], text, from, to))
        latest[column] = new String(text, from, to - from);
    }

    private void widen() {
      int width = latest.length;
      if (width == MAX_CELLS) throw new CsvParseException("a row has over " + MAX_CELLS + " cells");
      latest = Arrays.copyOf(latest, 2 * width);
      Arrays.fill(latest, width, latest.length, "");
    }

    /** Compares from the end, where neighbouring numbers and times differ. */
    private static boolean matches(String cell, char[] text, int from, int to) {
      if (cell.length() != to - from) return false;
      for (int i = cell.length() - 1; i >= 0; i--) {
        if (cell.charAt(i) != text[from + i]) return false;
      }
      return true;
    }

    @Override
    protected void handleEmpty() {
      latest[0] = "";
    }

    @Override
    protected SheetRow buildRecord() {
      String[] cells = new String[getFieldCount()];
      System.arraycopy(latest, 0, cells, 0, cells.length);
      return new SheetRow(cells, getStartingLineNumber());
    }
  }
}
