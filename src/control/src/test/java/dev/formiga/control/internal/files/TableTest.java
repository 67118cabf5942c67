package dev.formiga.control.internal.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.LogFormat;
import dev.formiga.runtime.Schedule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  @TempDir Path folder;

  private List<Double> series(byte[] bytes) throws IOException {
    List<Double> values = new ArrayList<>();
    TimeKeys none = new LogFormat().timeKeys(new Schedule(0, false, 0));
    new SeriesTable(Files.write(folder.resolve("r.csv"), bytes), List.of("flow"), List.of(), none)
        .forEachStep(
            SeriesTable.EmptyRows.STEPS_IF_ALL_WANTED,
            row -> values.add(row.isMissing(0) ? Double.NaN : row.number(0)));
    return values;
  }

  private List<Double> series(String text) throws IOException {
    return series(text.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * The file has three parts. Its cells with line breaks, and UTF-16, defeat a cut between them.
   */
  @ParameterizedTest
  @CsvSource({"UTF-8, plain, 3", "UTF-8, '\"a\nb\nc\nd\"', 1", "UTF-16, x, 1"})
  void readingInPartsGivesEveryRowOnceAndInOrder(Charset charset, String note, int parts)
      throws IOException {
    int count = 170_000;
    StringBuilder text = new StringBuilder("Title\r\nn,note\r\n");
    for (int i = 0; i < count; i++) text.append(i).append(',').append(note).append("\r\n");
    Path file = Files.writeString(folder.resolve("long.csv"), text, charset);
    List<NumberList> read = Table.open(file, List.of("n")).forEachInParts(NumberList::new);
    assertEquals(parts, read.size());
    assertArrayEquals(
        IntStream.range(0, count).asDoubleStream().toArray(),
        read.stream().flatMapToDouble(part -> part.numbers.build()).toArray());
  }

  @Test
  void aProblemInALaterPartHasItsLineInTheWholeFile() throws IOException {
    Path file =
        Files.writeString(folder.resolve("long.csv"), "n\n" + "1234567\n".repeat(200_000) + "x\n");
    Table table = Table.open(file, List.of("n"));
    String message =
        assertThrows(InputException.class, () -> table.forEachInParts(NumberList::new))
            .getMessage();
    assertTrue(message.startsWith(file + ":200002: "), message);
  }

  private static final class NumberList implements Consumer<Table.TableRow> {
    final DoubleStream.Builder numbers = DoubleStream.builder();

    @Override
    public void accept(Table.TableRow row) {
      numbers.add(row.number(0));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "year,flow\n1,1.125\n2,\n3,-2.5\n",
        "Flow\n\nYear;Flow\n1;1,125\n;\n2;\n\n3;-2,5\n",
        "flow\n1,125\nNA\n-2,5\n\n\n",
        "flow\n1.125\n\"\"\n-2.5\n",
        ",flow\r\n0:00,1.125\r\n0:02,#N/A\r\n0:04,−2.5"
      })
  void aSeriesKeepsItsMissingValues(String text) throws IOException {
    assertEquals(List.of(1.125, Double.NaN, -2.5), series(text));
  }

  @Test
  void unicodeTextFromASpreadsheetIsRead() throws IOException {
    assertEquals(
        List.of(3.5), series("\uFEFFyear\tflow\r\n1\t3.5\r\n".getBytes(StandardCharsets.UTF_16LE)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "year;flow\n1;963\n2;1.120\n",
        "year,flow\n1,963\n2,\"1,120\"\n",
        "flow\n1\n\n2\n",
        "flow\n963\n1,120\n"
      })
  void whatCouldMeanTwoThingsIsRefusedByLine(String text) {
    String message = assertThrows(InputException.class, () -> series(text)).getMessage();
    assertTrue(message.contains("r.csv:3") && message.contains("ambiguous"), message);
  }

  @Test
  void namesStayTextInASpreadsheet() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (CsvOutput csv = new CsvOutput(bytes, List.of("=A1", "a,b"))) {
      csv.row("@SUM(1)", "-1", -2.0, Double.NaN);
    }
    assertEquals("'=A1,\"a,b\"\n'@SUM(1),-1,-2,\n", bytes.toString(StandardCharsets.UTF_8));
  }
}
