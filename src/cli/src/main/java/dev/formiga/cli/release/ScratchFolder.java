package dev.formiga.cli.release;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder, which closing deletes with all that it holds. */
public record ScratchFolder(Path path) implements Closeable {
  public static ScratchFolder create() throws IOException {
    return new ScratchFolder(Files.createTempDirectory("formiga-"));
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
    }
  }
}
