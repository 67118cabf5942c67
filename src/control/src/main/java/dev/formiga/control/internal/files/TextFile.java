package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the lines of a UTF-8 file. */
public final class TextFile {
  private TextFile() {}

  /** The lines of a file of at most {@code limit} bytes, without a byte-order mark. */
  public static List<String> lines(Path file, long limit) {
    Limits.requireFile(file, limit);
    try {
      Memory.require(file.toString(), 4.0 * Files.size(file), "this file");
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
          .replace("\uFEFF", "")
          .lines()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
