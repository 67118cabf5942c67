package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.formiga.control.internal.input.Numbers;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** Writes CSV in which a spreadsheet cannot take a name for a formula. */
public final class CsvOutput implements AutoCloseable {
  private final CsvWriter writer;

  /** Starts a UTF-8 file with its header. */
  public CsvOutput(OutputStream out, List<String> header) {
    writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    row(header);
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
  private static String text(String text) {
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
