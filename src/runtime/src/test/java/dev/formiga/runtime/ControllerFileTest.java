package dev.formiga.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControllerFileTest {
  private static Controller table(int states) {
    IntBuffer block =
        IntBuffer.wrap(
            IntStream.range(0, states)
                .map(x -> FixedPointCdf.quantize((double) x / states))
                .toArray());
    TableLaw law =
        new TableLaw(
            new ProductSpace(List.of(Axis.range("level", 0, 1, states))),
            new NamedSpace("action", List.of("off", "é")),
            states,
            new int[3],
            List.of(block));
    return new Controller(
        law,
        new Schedule(3, true, 0.5),
        new Swarm(7, true),
        new SafeAction.Fixed(List.of(1.0)),
        null);
  }

  private static byte[] bytes(Controller controller) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    controller.write(out);
    return out.toByteArray();
  }

  private static String refusal(byte[] bytes) {
    String message =
        assertThrows(ControllerFormatException.class, () -> Controller.load("law.fpc", bytes))
            .getMessage();
    assertTrue(message.startsWith("law.fpc: "), message);
    return message;
  }

  /** The file with one more section, and its length and checksum made right again. */
  private static byte[] withSection(byte[] file, String tag) throws Exception {
    ByteBuffer longer = ByteBuffer.allocate(file.length + 16).order(ByteOrder.LITTLE_ENDIAN);
    longer
        .put(file, 0, file.length - 32)
        .put(tag.getBytes(StandardCharsets.US_ASCII))
        .putLong(4)
        .putInt(9)
        .putLong(12, file.length + 16);
    return longer
        .put(
            MessageDigest.getInstance("SHA-256")
                .digest(Arrays.copyOf(longer.array(), longer.position())))
        .array();
  }

  @Test
  void smallAndMappedFilesComeBackWhole(@TempDir Path folder) throws Exception {
    for (int states : new int[] {4, 2_000_000}) {
      Controller saved = table(states);
      saved.save(folder.resolve("law.fpc"));
      Controller loaded = Controller.load(folder.resolve("law.fpc"));
      byte[] bytes = bytes(saved);
      assertArrayEquals(bytes, bytes(loaded));
      assertEquals(saved.states(), loaded.states());
      assertEquals(saved.safeAction(), loaded.safeAction());
      assertEquals(0.75, ((TableLaw) loaded.law()).probability(2, states / 4, 1), 1e-9);
      assertEquals(
          HexFormat.of()
              .formatHex(
                  MessageDigest.getInstance("SHA-256")
                      .digest(Arrays.copyOf(bytes, bytes.length - 32))),
          loaded.digest());
    }
  }

  @Test
  void aSmallFileCannotAskForMemoryForABillionActions() throws IOException {
    GaussianLaw law =
        new GaussianLaw(
            new ProductSpace(List.of(Axis.range("level", 0, 1, 2))),
            new ProductSpace(List.of(Axis.range("dose", 0, 1, 1 << 30))),
            List.of("level"),
            new int[1],
            List.of(new double[] {0, 0, 1}));
    Controller wide =
        new Controller(
            law, new Schedule(1, true, 0.5), new Swarm(1, false), new SafeAction.None(), null);
    assertTrue(refusal(bytes(wide)).contains("too many actions"));
  }

  @Test
  void everyTruncationAndEveryChangedByteIsRefused() throws IOException {
    byte[] bytes = bytes(table(4));
    for (int i = 0; i < bytes.length; i++) {
      assertTrue(refusal(Arrays.copyOf(bytes, i)).contains("truncated"));
      byte[] changed = bytes.clone();
      changed[i] ^= 0x10;
      assertTrue(
          refusal(changed)
              .contains(
                  i < 8 ? "not a controller" : i < 12 ? "newer" : i < 20 ? "the file" : "altered"));
    }
  }

  @Test
  void anUnknownSectionIsSkippedOnlyIfItSaysItMayBe() throws Exception {
    byte[] bytes = bytes(table(4));
    assertEquals(3, Controller.load("law.fpc", withSection(bytes, "note")).schedule().horizon());
    assertTrue(refusal(withSection(bytes, "MUST")).contains("newer"));
  }
}
