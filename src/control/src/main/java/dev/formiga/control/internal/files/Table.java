package dev.formiga.control.internal.files;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Named columns of a CSV file as people save it: any usual separator, decimal commas, a byte-order
 * mark, a title above the header, other letter case and empty rows. Rows stream, so a file of any
 * length takes the same memory.
 */
public final class Table {
  private static final Pattern TOTAL = Pattern.compile("(?i)(?:(?:grand |sub)?totals?|sum):?");

  private final Sheet sheet;
  private final Header header;
  private final int[] positions;

  Table(Header header, IntStream required, List<String> optional) {
    sheet = header.sheet();
    this.header = header;
    IntStream others =
        optional.stream().mapToInt(name -> header.position(name) < 0 ? -1 : header.require(name));
    positions = IntStream.concat(required, others).toArray();
  }

  /** Finds the header that has all these columns. Other columns are ignored. */
  public static Table open(Path file, List<String> columns) {
    return open(file, columns, List.of());
  }

  /** Also finds some columns that the file may lack, which are numbered after the others. */
  public static Table open(Path file, List<String> columns, List<String> optional) {
    Header header = Header.naming(file, columns);
    return new Table(header, columns.stream().mapToInt(header::require), optional);
  }

  /** The cells of the row that has the most of these columns. */
  public static List<String> headers(Path file, List<String> columns) {
    return Header.naming(file, columns).names();
  }

  /** The position of a column among a file's headers, as {@link #open} finds it, or −1. */
  public static int position(List<String> headers, String column) {
    return Header.position(headers, column);
  }

  /** Whether the file has a column. Only an optional one can be absent. */
  public boolean has(int column) {
    return positions[column] >= 0;
  }

  /** The positions of the columns that were asked for and found. */
  Set<Integer> positions() {
    return Arrays.stream(positions).filter(at -> at >= 0).boxed().collect(Collectors.toSet());
  }

  /** Visits every row that holds anything. */
  public void forEach(Consumer<TableRow> visitor) {
    sheet.scan(below(header.line(), skippingEmpty(visitor)));
  }

  /**
   * Like {@link #forEach}, but parts of a long file are read at once on several threads. Each part
   * gets a new visitor, and these are returned in the file's order. A visitor must not keep a row's
   * line.
   */
  public <T extends Consumer<TableRow>> List<T> forEachInParts(Supplier<T> newVisitor) {
    try {
      List<T> visitors = Stream.generate(newVisitor).limit(sheet.parts()).toList();
      Parallel.forEach(
          visitors.size(),
          part ->
              sheet.scanPart(
                  part, below(part == 0 ? header.line() : 0, skippingEmpty(visitors.get(part)))));
      return visitors;
    } catch (InputException inSomePart) {
      // Only one pass over the whole file knows the line, and whether a cut caused the problem.
      T visitor = newVisitor.get();
      forEach(visitor);
      return List.of(visitor);
    }
  }

  /**
   * Visits every row below a line, including those of empty cells. Unless it is skipped, a blank
   * line is a row of one empty cell.
   */
  void forEachBelow(long line, boolean skipsBlankLines, Consumer<TableRow> visitor) {
    sheet.scan(skipsBlankLines, below(line, visitor));
  }

  private static Consumer<TableRow> skippingEmpty(Consumer<TableRow> visitor) {
    return row -> {
      if (!row.isEmpty()) visitor.accept(row);
    };
  }

  private Predicate<SheetRow> below(long line, Consumer<TableRow> visitor) {
    int width = header.names().size();
    return row -> {
      if (row.line() <= line) return true;
      if (row.filled() > width) {
        throw sheet.error(
            row,
            "this row has " + row.filled() + " cells and the header has " + width,
            "Use decimal points, or separate the cells with semicolons");
      }
      visitor.accept(new TableRow(row));
      return true;
    };
  }

  /** A row. Columns are numbered as they were asked for. */
  public final class TableRow {
    final SheetRow cells;

    private TableRow(SheetRow cells) {
      this.cells = cells;
    }

    /** A cell's text, without the spaces around it. */
    public String text(int column) {
      return cells.cell(positions[column]);
    }

    /** Whether a cell is empty, or says NA, N/A, NaN or null. */
    public boolean isMissing(int column) {
      return Cells.isMissing(text(column));
    }

    /** A cell's text, without the apostrophe by which {@link CsvOutput} marks it as no formula. */
    public String name(int column) {
      String text = text(column);
      return text.startsWith("'") && CsvOutput.text(text.substring(1)).equals(text)
          ? text.substring(1)
          : text;
    }

    /** Whether it ends before the header does. */
    public boolean isShort() {
      return cells.width() < header.filled();
    }

    /** Whether all its cells are empty. */
    public boolean isEmpty() {
      return cells.filled() == 0;
    }

    /** Whether its first cell says Total or Sum, as a spreadsheet's last row may. */
    public boolean isTotal() {
      String first = cells.cell(0);
      return !Cells.endsInDigit(first) && TOTAL.matcher(first).matches();
    }

    /** A cell's finite number. */
    public double number(int column) {
      return sheet.number(cells, text(column));
    }

    /** A cell's finite number, where ON and true are 1, and OFF and false are 0. */
    public double numberOrSwitch(int column) {
      String text = text(column);
      int position = Cells.switchPosition(text);
      return position >= 0 ? position : sheet.number(cells, text);
    }

    /** Whether {@link #numberOrSwitch} finds a number in a cell. */
    public boolean isNumberOrSwitch(int column) {
      String text = text(column);
      return Double.isFinite(Cells.number(text)) || Cells.switchPosition(text) >= 0;
    }

    /** The refusal of a cell that is not a number. */
    public InputException notANumber(int column) {
      return sheet.notANumber(cells, text(column));
    }

    /** How a message about it begins. */
    public String place() {
      return sheet.place(line());
    }

    /** The line on which it starts. */
    public long line() {
      return cells.line();
    }

    /** A problem with this row, to throw. */
    public InputException error(String cause, String fix) {
      return sheet.error(cells, cause, fix);
    }
  }
}
