package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Named columns of a CSV file as people save it: any usual separator, decimal commas, a byte-order
 * mark, a title above the header, other letter case and empty rows. Rows stream, so a file of any
 * length takes the same memory.
 */
public final class Table {
  private final Sheet sheet;
  private final CsvRecord header;
  private final int[] positions;

  private Table(Sheet sheet, CsvRecord header, int[] positions) {
    this.sheet = sheet;
    this.header = header;
    this.positions = positions;
  }

  /** Finds the header that has all these columns. Other columns are ignored. */
  public static Table open(Path file, List<String> columns) {
    Table best = null;
    InputException unreadable = null;
    for (char separator : Sheet.SEPARATORS) {
      try {
        best = bestHeader(new Sheet(file, separator), columns, best);
      } catch (InputException e) {
        unreadable = e;
      }
    }
    if (unreadable != null && (best == null || best.found() < columns.size())) throw unreadable;
    if (best == null)
      throw new InputException(
          file.toString(), "the file is empty", "Give it a header with " + Names.list(columns));
    best.requireAll(columns);
    return best;
  }

  /** Finds the row that has the most wanted columns. The widest wins a tie, so a title loses. */
  private static @Nullable Table bestHeader(
      Sheet sheet, List<String> columns, @Nullable Table bestSoFar) {
    Table best = bestSoFar;
    for (CsvRecord row : sheet.head()) {
      if (Sheet.filled(row) == 0) continue;
      Table table =
          new Table(sheet, row, columns.stream().mapToInt(name -> position(row, name)).toArray());
      boolean words = row.getFields().stream().noneMatch(Sheet::isNumber);
      if (best == null
          || table.found() > best.found()
          || (table.found() == best.found()
              && words
              && Sheet.filled(row) > Sheet.filled(best.header))) {
        best = table;
      }
      if (!words && table.found() == 0 && Sheet.filled(row) == 1) break;
    }
    return best;
  }

  private static int position(CsvRecord row, String name) {
    List<String> cells = row.getFields().stream().map(String::strip).toList();
    if (cells.contains(name)) return cells.indexOf(name);
    return IntStream.range(0, cells.size())
        .filter(i -> cells.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  private long found() {
    return Arrays.stream(positions).filter(position -> position >= 0).count();
  }

  private void requireAll(List<String> columns) {
    List<String> names = header.getFields().stream().map(String::strip).toList();
    for (int i = 0; i < positions.length; i++) {
      String wanted = Names.quote(columns.get(i));
      if (positions[i] < 0) {
        throw sheet.error(
            header,
            "there is no column " + wanted + "; the columns are " + Names.list(names),
            "Name a column " + wanted);
      }
      if (names.lastIndexOf(names.get(positions[i])) != positions[i]) {
        throw sheet.error(header, "two columns are named " + wanted, "Rename or remove one");
      }
    }
  }

  /** Visits every row that holds anything. */
  public void forEach(Consumer<TableRow> visitor) {
    scan(false, visitor);
  }

  /**
   * Visits the rows of a time series. Where the file has only the wanted columns, a row of empty
   * cells between others is a step with nothing read; a wholly blank line in a single column could
   * be that or just spacing, and is refused.
   */
  public void forEachStep(Consumer<TableRow> visitor) {
    scan(Sheet.filled(header) == positions.length, visitor);
  }

  /**
   * Refuses a time series that has a time column by which its rows are not consecutive steps.
   *
   * @param period the seconds in a step, or 0 if any even spacing will do
   * @param used how many of the first rows will be read
   */
  public void requireConsecutiveSteps(double period, long used) {
    Set<Integer> wanted = Arrays.stream(positions).boxed().collect(Collectors.toSet());
    RowTimes times = new RowTimes(sheet, header, wanted, period, used);
    if (times.hasTimeColumn()) forEachStep(row -> times.accept(row.record));
  }

  private void scan(boolean keepGaps, Consumer<TableRow> visitor) {
    int width = header.getFieldCount();
    List<CsvRecord> gaps = new ArrayList<>();
    long[] lineBefore = {0};
    sheet.scan(
        record -> {
          long line = record.getStartingLineNumber();
          if (line <= header.getStartingLineNumber()) return true;
          int filled = Sheet.filled(record);
          if (filled > width) {
            throw sheet.error(
                record,
                "this row has " + filled + " cells and the header has " + width,
                "Use decimal points, or separate the cells with semicolons");
          }
          boolean quotedGap = keepGaps && width == 1 && record.getFields().equals(List.of(""));
          if (filled == 0 && !quotedGap) {
            if (keepGaps && width > 1 && record.getFieldCount() > 1) gaps.add(record);
            return true;
          }
          if (keepGaps && width == 1 && lineBefore[0] > 0 && line > lineBefore[0] + 1) {
            throw new InputException(
                sheet.place(lineBefore[0] + 1),
                "this empty row is ambiguous: it could be a missing value or just spacing",
                "Write NA for a missing value, or delete the row");
          }
          lineBefore[0] = line;
          gaps.forEach(gap -> visitor.accept(new TableRow(gap)));
          gaps.clear();
          visitor.accept(new TableRow(record));
          return true;
        });
  }

  /** A row. Columns are numbered as they were asked for. */
  public final class TableRow {
    private final CsvRecord record;

    private TableRow(CsvRecord record) {
      this.record = record;
    }

    /** A cell's text, without the spaces around it. */
    public String text(int column) {
      return Sheet.cell(record, positions[column]);
    }

    /** Whether a cell is empty, or says NA, N/A, NaN or null. */
    public boolean isMissing(int column) {
      return Sheet.isMissing(text(column));
    }

    /** A cell's finite number. */
    public double number(int column) {
      return sheet.number(record, text(column));
    }

    /** A problem with this row, to throw. */
    public InputException error(String cause, String fix) {
      return sheet.error(record, cause, fix);
    }
  }
}
