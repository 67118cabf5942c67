package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A CSV file, read with one separator. Its numbers may have a decimal point or a decimal comma. */
final class Sheet {
  /** The separators that spreadsheets save, the least ambiguous first. */
  static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');

  private static final int HEAD_ROWS = 200;
  private static final int PART_BYTES = 1 << 20;

  /** A part reaches at most this far past its size, to the end of its last line. */
  private static final int OVERHANG_BYTES = 1 << 16;

  private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

  private final Path file;
  private final char separator;
  private final List<SheetRow> head = new ArrayList<>();
  private boolean decimalComma;
  private boolean decimalPoint;

  Sheet(Path file, char separator) {
    Limits.requireFile(file, Limits.DATA_BYTES);
    this.file = file;
    this.separator = separator;
    scan(row -> head.add(row) && head.size() < HEAD_ROWS);
    for (SheetRow row : head) {
      for (String text : row.cells()) {
        if (!Cells.isNumber(text) || GROUPED.matcher(text).matches()) continue;
        decimalComma |= text.indexOf(',') >= 0;
        decimalPoint |= text.indexOf('.') >= 0;
      }
    }
  }

  /** The first rows. */
  List<SheetRow> head() {
    return head;
  }

  /** The first rows below a line that hold anything. */
  List<SheetRow> rowsBelow(long line) {
    List<SheetRow> rows = new ArrayList<>();
    scan(
        row -> {
          if (row.line() > line && row.filled() > 0) rows.add(row);
          return rows.size() < HEAD_ROWS;
        });
    return rows;
  }

  /** Visits rows until the visitor returns false. */
  void scan(Predicate<SheetRow> visitor) {
    scan(true, visitor);
  }

  /** Visits rows, and perhaps blank lines, until the visitor returns false. */
  void scan(boolean skipsBlankLines, Predicate<SheetRow> visitor) {
    scan(() -> Files.newInputStream(file), skipsBlankLines, visitor);
  }

  /** The number of parts of about equal size that {@link #scanPart} cuts the file into. */
  int parts() {
    return (int) (file.toFile().length() / PART_BYTES) + 1;
  }

  /**
   * Visits the rows of one part, whose lines count from 1. It refuses a part whose end is within a
   * quoted cell or a very long line.
   */
  void scanPart(int part, Predicate<SheetRow> visitor) {
    scan(() -> openPart(part), true, visitor);
  }

  private InputStream openPart(int part) throws IOException {
    byte[] bytes = new byte[PART_BYTES + OVERHANG_BYTES];
    int length;
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes((long) part * PART_BYTES);
      length = in.readNBytes(bytes, 0, bytes.length);
    }
    int from = part == 0 ? 0 : nextLine(bytes, 0, length);
    int to = nextLine(bytes, PART_BYTES, length);
    if (to == bytes.length)
      throw new CsvParseException("a line is too long to cut the file after it");
    return new ByteArrayInputStream(bytes, from, to - from);
  }

  /** The position after the first line feed from a position on, or the length if there is none. */
  private static int nextLine(byte[] bytes, int from, int length) {
    for (int at = from; at < length; at++) {
      if (bytes[at] == '\n') return at + 1;
    }
    return length;
  }

  private interface Source {
    InputStream open() throws IOException;
  }

  private void scan(Source source, boolean skipsBlankLines, Predicate<SheetRow> visitor) {
    try (CsvReader<SheetRow> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(skipsBlankLines)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowExtraCharsAfterClosingQuote(true)
            .allowUnclosedQuote(false)
            .build(new SheetRow.Builder(), source.open())) {
      for (SheetRow row : reader) {
        if (row.line() == 1) requireText(row);
        if (!visitor.test(row)) return;
      }
    } catch (CsvParseException e) {
      String detail =
          e.getCause() == null ? e.getMessage() : e.getMessage() + ": " + e.getCause().getMessage();
      throw new InputException(
          file.toString(),
          "this is not CSV, or is past a limit (" + detail + ")",
          "Close every quote, and save the file as CSV");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void requireText(SheetRow first) {
    if (first.cells().stream().anyMatch(cell -> cell.indexOf(0) >= 0))
      throw error(
          first,
          "this is not CSV text: it may be a workbook, or UTF-16 with no byte-order mark",
          "Save it as CSV, in UTF-8");
  }

  /** A cell's finite number. One whose mark might be separating thousands is refused. */
  double number(SheetRow row, String cell) {
    double value = Cells.number(cell);
    if (!Double.isFinite(value)) throw notANumber(row, cell);
    boolean doubtful =
        cell.indexOf(',') >= 0
            ? !decimalComma && (decimalPoint || separator != ';')
            : !decimalPoint && (decimalComma || separator == ';') && cell.indexOf('.') >= 0;
    if (doubtful && GROUPED.matcher(cell).matches()) {
      throw error(
          row,
          Names.quote(cell) + " is ambiguous: its mark could be decimal or separate thousands",
          "Save the file with no thousands separators, as comma-separated values with decimal points");
    }
    return value;
  }

  InputException notANumber(SheetRow row, String cell) {
    if (cell.isEmpty())
      return error(row, "a cell that needs a number is empty", "Fill it in, or delete the row");
    return error(
        row,
        Names.quote(cell) + " is not a number",
        "Write it with no units and no thousands separators");
  }

  String place(long line) {
    return file + ":" + line;
  }

  InputException error(SheetRow row, String cause, String fix) {
    return new InputException(place(row.line()), cause, fix);
  }
}
