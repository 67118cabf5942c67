package dev.formiga.control.yaml;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.KernelTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransitionsReaderTest {
  @TempDir Path folder;

  private Kernel kernel(String transitions) {
    return KernelTest.kernel(
        "plant: {type: markov, states: [a, b], actions: [go], transitions: " + transitions + "}");
  }

  private String file(String text) throws IOException {
    return "'" + Files.writeString(folder.resolve("t.csv"), text) + "'";
  }

  private static void assertIsTheCleanTable(Kernel kernel) {
    assertArrayEquals(new double[] {0.25, 0.75}, KernelTest.dense(kernel, 0, 0), 1e-15);
    assertArrayEquals(new double[] {1, 0}, KernelTest.dense(kernel, 1, 0), 1e-15);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "state,action,next,probability\na,go,a,0.25\na,go,b,0.75\nb,go,a,1",
        "\uFEFFMeasured, in May;;;\r\n;;;\r\nSTATE;Action;Next;Probability\r\nA;Go;a;0,25\r\n\r\na;go;b;0,75\r\nb;go;a;1\r\n;;;\r\n",
        "note\tprobability\tnext\taction\tstate\n\t25%\ta\tgo\ta\nx\t7.5E-1\t b \tgo\ta\n\t1\ta\tgo\tb\n\t0\tb\tgo\tb\n",
        "sep=,\n\"state\",\"action\",\"next\",\"probability\"\n\"a\",\"go\",\"a\",\"0,25\"\na,go,b,\"0,75\"\nb,go,a,1\n"
      })
  void triplesAsPeopleSaveThemGiveTheCleanTable(String text) throws IOException {
    assertIsTheCleanTable(kernel(file(text)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.25,0.75\n1,0",
        "\uFEFFTitle;\r\n;\r\n0,25;0,75\r\n1;0\r\n;\r\n",
        "# saved\n2.5e-01 7.5e-01\n1 0\n",
        "\tb\ta\nb\t0\t1\na\t0.75\t0.25\n",
        "from,a,b\na,0.25,0.75\nb,1,0\n"
      })
  void matricesAsPeopleSaveThemGiveTheCleanTable(String text) throws IOException {
    assertIsTheCleanTable(kernel("{go: " + file(text) + "}"));
  }

  /** A file as NumPy's format document lays it out. */
  private String npy(String dtype, boolean fortran, double... values) throws IOException {
    String header =
        "%-117s\n"
            .formatted(
                "{'descr': '%s', 'fortran_order': %s, 'shape': (2, 1, 2), }"
                    .formatted(dtype, fortran ? "True" : "False"));
    ByteBuffer bytes = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(StandardCharsets.US_ASCII));
    bytes.order(dtype.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    for (double value : values) {
      switch (dtype.substring(1)) {
        case "f8" -> bytes.putDouble(value);
        case "f4" -> bytes.putFloat((float) value);
        case "i8" -> bytes.putLong((long) value);
        default -> bytes.put((byte) value);
      }
    }
    return "'"
        + Files.write(folder.resolve("t.npy"), Arrays.copyOf(bytes.array(), bytes.position()))
        + "'";
  }

  @Test
  void arraysWorkInEitherOrderAndCommonTypes() throws IOException {
    assertIsTheCleanTable(kernel(npy("<f8", false, 0.25, 0.75, 1, 0)));
    assertIsTheCleanTable(kernel(npy(">f8", false, 0.25, 0.75, 1, 0)));
    assertIsTheCleanTable(kernel(npy("<f4", true, 0.25, 1, 0.75, 0)));
    for (String dtype : new String[] {"<i8", "|u1", "|b1"}) {
      assertArrayEquals(
          new double[] {0, 1}, KernelTest.dense(kernel(npy(dtype, false, 0, 1, 1, 0)), 0, 0));
    }
    assertRefused(npy("<f8", false, 0.25), "truncated");
  }

  @Test
  void roundedRowsAreRescaled() {
    assertArrayEquals(
        new double[] {1 / 3.0, 2 / 3.0},
        KernelTest.dense(kernel("{go: [[0.333, 0.666], [1, 0]]}"), 0, 0),
        1e-15);
  }

  private void assertRefused(String transitions, String words) {
    String message = assertThrows(InputException.class, () -> kernel(transitions)).getMessage();
    assertTrue(message.contains(words), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{go: [[0.5, 0.5], [0.6, 0.6]]} | \"b\" under action \"go\" sums to 1.2",
        "{go: [[0.8, 0.6], [0.2, 0.4]]} | transposed",
        "{go: [[1.5, -0.5], [1, 0]]} | -0.5",
        "{go: [[1, 0]]} | 1 by 2",
        "{og: [[1, 0], [0, 1]]} | Did you mean \"go\""
      })
  void aWrongMatrixIsRefusedByName(String transitions, String words) {
    assertRefused(transitions, words);
  }

  @Test
  void wrongTriplesAreRefusedByLine() throws IOException {
    String header = "state,action,next,probability\n";
    assertRefused(file(header + "a,go,a,0.5\na,go,a,0.5\nb,go,a,1"), "t.csv:3: the move");
    assertRefused(file(header + "a,go,a,1"), "no row gives a move from state \"b\"");
    assertRefused(file(header + "a,go,a,"), "t.csv:2: a cell that needs a number is empty");
    assertRefused(file(header + "a,go,c,1"), "t.csv:2: unknown state \"c\"");
    assertRefused(file(header + "a,go,a,1\nb,go,a,0.5"), "\"b\" under action \"go\" sums to 0.5");
    assertRefused(file(header + "a,go,a,0,5"), "t.csv:2: this row has 5 cells");
    assertRefused(
        file("from;action;next;probability\n"),
        "no column \"state\"; the columns are \"from\", \"action\"");
  }
}
