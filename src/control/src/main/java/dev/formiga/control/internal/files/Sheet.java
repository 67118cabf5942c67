package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A CSV file, read with one separator. Its numbers may have a decimal point or a decimal comma. */
public final class Sheet {
  /** The separators that spreadsheets save, the least ambiguous first. */
  static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');

  private static final Set<String> MISSING = Set.of("", "na", "n/a", "#n/a", "nan", "null");
  private static final int HEAD_ROWS = 200;
  private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

  private final Path file;
  private final char separator;
  private final List<CsvRecord> head = new ArrayList<>();
  private boolean decimalComma;
  private boolean decimalPoint;

  Sheet(Path file, char separator) {
    Limits.requireFile(file, Limits.DATA_BYTES);
    this.file = file;
    this.separator = separator;
    scan(row -> head.add(row) && head.size() < HEAD_ROWS);
    for (CsvRecord row : head) {
      for (String cell : row.getFields()) {
        String text = cell.strip();
        if (!isNumber(text) || GROUPED.matcher(text).matches()) continue;
        decimalComma |= text.indexOf(',') >= 0;
        decimalPoint |= text.indexOf('.') >= 0;
      }
    }
  }

  /** The first rows. */
  List<CsvRecord> head() {
    return head;
  }

  /** The first rows below a line that hold anything. */
  List<CsvRecord> rowsBelow(long line) {
    List<CsvRecord> rows = new ArrayList<>();
    scan(
        row -> {
          if (row.getStartingLineNumber() > line && filled(row) > 0) rows.add(row);
          return rows.size() < HEAD_ROWS;
        });
    return rows;
  }

  /** A cell's text without the spaces around it. It is empty past the end of a short row. */
  static String cell(CsvRecord row, int position) {
    return position < row.getFieldCount() ? row.getField(position).strip() : "";
  }

  /** Visits rows until the visitor returns false. */
  void scan(Predicate<CsvRecord> visitor) {
    scan(true, visitor);
  }

  /** Visits rows, and perhaps blank lines, until the visitor returns false. */
  void scan(boolean skipsBlankLines, Predicate<CsvRecord> visitor) {
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(skipsBlankLines)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowExtraCharsAfterClosingQuote(true)
            .allowUnclosedQuote(false)
            .ofCsvRecord(file)) {
      for (CsvRecord row : reader) {
        if (row.getStartingLineNumber() == 1) requireText(row);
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

  private void requireText(CsvRecord first) {
    if (first.getFields().stream().anyMatch(cell -> cell.indexOf(0) >= 0))
      throw error(
          first,
          "this is not CSV text: it may be a workbook, or UTF-16 with no byte-order mark",
          "Save it as CSV, in UTF-8");
  }

  /** Whether a cell looks like a number under either decimal mark. */
  public static boolean isNumber(String cell) {
    return !Double.isNaN(value(cell.strip()));
  }

  /** Whether a cell is a number, a time, or a switch's position. */
  static boolean isData(String cell) {
    return isNumber(cell)
        || switchPosition(cell) >= 0
        || Arrays.stream(Timestamp.FieldOrder.values())
            .anyMatch(order -> Timestamp.parse(cell, order) != null);
  }

  /** Whether a row has such a cell, as a header and a row of units do not. */
  static boolean hasData(CsvRecord row) {
    return row.getFields().stream().anyMatch(cell -> isData(cell.strip()));
  }

  /** 1 for ON and true, 0 for OFF and false, in any letter case, and −1 for any other cell. */
  static int switchPosition(String cell) {
    if (endsInDigit(cell)) return -1;
    if (cell.equalsIgnoreCase("on") || cell.equalsIgnoreCase("true")) return 1;
    return cell.equalsIgnoreCase("off") || cell.equalsIgnoreCase("false") ? 0 : -1;
  }

  /** Whether a cell is empty, or says NA, N/A, NaN or null. */
  static boolean isMissing(String cell) {
    return !endsInDigit(cell) && MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Most cells do, which spares them every comparison with a word. */
  private static boolean endsInDigit(String cell) {
    char last = cell.isEmpty() ? ' ' : cell.charAt(cell.length() - 1);
    return last >= '0' && last <= '9';
  }

  /** The number of cells up to the last one that holds anything. */
  static int filled(CsvRecord row) {
    int count = row.getFieldCount();
    while (count > 0 && row.getField(count - 1).isBlank()) count--;
    return count;
  }

  /** A cell's finite number. One whose mark might be separating thousands is refused. */
  double number(CsvRecord row, String cell) {
    double value = value(cell);
    if (!Double.isFinite(value)) throw notANumber(row, cell);
    boolean doubtful =
        cell.indexOf(',') >= 0
            ? !decimalComma && (decimalPoint || separator != ';')
            : !decimalPoint && (decimalComma || separator == ';');
    if (doubtful && GROUPED.matcher(cell).matches()) {
      throw error(
          row,
          Names.quote(cell) + " is ambiguous: its mark could be decimal or separate thousands",
          "Save the file with no thousands separators, as comma-separated values with decimal points");
    }
    return value;
  }

  InputException notANumber(CsvRecord row, String cell) {
    return error(
        row,
        Names.quote(cell) + " is not a number",
        "Write it with no units and no thousands separators");
  }

  /** A cell's number under either decimal mark, or NaN. */
  static double value(String cell) {
    boolean percent = cell.endsWith("%");
    String digits = percent ? cell.substring(0, cell.length() - 1).strip() : cell;
    return Numbers.parse(digits.replace(',', '.').replace('−', '-')) / (percent ? 100 : 1);
  }

  String place(long line) {
    return file + ":" + line;
  }

  InputException error(CsvRecord row, String cause, String fix) {
    return new InputException(place(row.getStartingLineNumber()), cause, fix);
  }
}
