package dev.formiga.control.internal.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyFileTest {
  @TempDir Path folder;

  /** Reads an array of two values, which are given as their bytes. */
  private double[] read(int version, String dtype, String hex) throws IOException {
    String header = "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (2,), }   \n";
    ByteBuffer bytes = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1)).putShort((short) version);
    if (version == 1) bytes.putShort((short) header.length());
    else bytes.putInt(header.length());
    bytes.put(header.getBytes(StandardCharsets.UTF_8)).put(HexFormat.of().parseHex(hex));
    Path file =
        Files.write(folder.resolve("a.npy"), Arrays.copyOf(bytes.array(), bytes.position()));
    return NpyFile.read(file, 1).row();
  }

  @ParameterizedTest
  @CsvSource({
    "<f2, 003400c0, 0.25, -2",
    ">f2, 7bff0001, 65504, 0x1p-24",
    ">f2, 35550400, 0.333251953125, 0x1p-14",
    ">f4, 3fc00000bf800000, 1.5, -1",
    "|b1, 0100, 1, 0",
    "|i1, ff02, -1, 2",
    "|u1, ff02, 255, 2",
    "<i2, feff0001, -2, 256",
    "<u2, feff0001, 65534, 256",
    ">u4, ffffffff00000001, 4294967295, 1",
    ">u8, 80000000000000000000000000000001, 0x1p63, 1"
  })
  void everyVersionGivesTheSameNumbers(String dtype, String hex, double first, double second)
      throws IOException {
    for (int version = 1; version <= 3; version++)
      assertArrayEquals(new double[] {first, second}, read(version, dtype, hex));
  }

  @ParameterizedTest
  @CsvSource({
    "1, >f2, 7c000000, holds Infinity",
    "2, >f2, 7e000000, holds NaN",
    "3, <f2, 003400, truncated",
    "4, <f2, 00340034, version is 4",
    "1, <c8, 00000000000000000000000000000000, not a NumPy array of numbers"
  })
  void whatCannotBeReadIsRefused(int version, String dtype, String hex, String words) {
    String message =
        assertThrows(InputException.class, () -> read(version, dtype, hex)).getMessage();
    assertTrue(message.contains(words), message);
  }
}
