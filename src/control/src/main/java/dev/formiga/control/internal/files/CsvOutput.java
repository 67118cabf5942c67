package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.formiga.control.internal.input.Numbers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes CSV in which a spreadsheet cannot take a name for a formula. */
public final class CsvOutput implements AutoCloseable {
  private final CsvWriter writer;

  /** Starts a UTF-8 file with its header. */
  public CsvOutput(OutputStream out, List<String> header) {
    this(out);
    row(header);
  }

  /** Goes on with a UTF-8 file that has its header. */
  public CsvOutput(OutputStream out) {
    writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
  }

  /** The first row of a file that this class wrote. It is empty if the file is no such CSV. */
  public static List<String> firstRow(Path file) throws IOException {
    try (CsvReader<CsvRecord> reader = readerOf(file)) {
      return reader.stream().findFirst().map(CsvRecord::getFields).orElse(List.of());
    } catch (CsvParseException e) {
      return List.of();
    }
  }

  /** Copies the rows under the header of such a file, and pads each with empty cells to a width. */
  public void copyRows(Path file, int width) throws IOException {
    try (CsvReader<CsvRecord> reader = readerOf(file)) {
      reader.stream()
          .skip(1)
          .forEach(
              row -> {
                List<String> fields = new ArrayList<>(row.getFields());
                while (fields.size() < width) fields.add("");
                writer.writeRecord(fields);
              });
    } catch (CsvParseException e) {
      throw new IOException(file + " is not CSV", e);
    }
  }

  private static CsvReader<CsvRecord> readerOf(Path file) throws IOException {
    return CsvReader.builder()
        .detectBomHeader(true)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .ofCsvRecord(file);
  }

  /** Writes a row. A {@link Number} is a number, and empty if NaN; anything else is text. */
  public void row(List<?> cells) {
    String[] fields = new String[cells.size()];
    for (int i = 0; i < fields.length; i++) {
      Object cell = cells.get(i);
      fields[i] = cell instanceof Number number ? number(number) : text(String.valueOf(cell));
    }
    writer.writeRecord(fields);
  }

  /** Writes a row, as {@link #row(List)} does. */
  public void row(Object... cells) {
    row(Arrays.asList(cells));
  }

  private static String number(Number number) {
    double value = number.doubleValue();
    if (Double.isNaN(value)) return "";
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? Long.toString((long) value)
        : number.toString();
  }

  /** Puts an apostrophe before a text that starts as a formula does. */
  public static String text(String text) {
    String start = text.stripLeading();
    boolean formula =
        !start.isEmpty()
            && "=+-@".indexOf(start.charAt(0)) >= 0
            && Double.isNaN(Numbers.parse(start));
    return formula ? "'" + text : text;
  }

  /** Finishes the file and closes the stream. */
  @Override
  public void close() throws IOException {
    writer.close();
  }
}
