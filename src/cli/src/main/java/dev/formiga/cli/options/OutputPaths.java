package dev.formiga.cli.options;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where commands write their files. */
public final class OutputPaths {
  private OutputPaths() {}

  /** The input's name with another extension, in the working folder. */
  public static Path named(Path input, String extension) {
    return Path.of(
        String.valueOf(input.getFileName()).replaceFirst("\\.[^.]*$", "") + "." + extension);
  }

  /** Refuses, before any long work, a target that cannot be written or is one of the inputs. */
  public static Path check(Path target, Path... inputs) throws IOException {
    AtomicFile.checkTarget(target);
    for (Path input : inputs) {
      if (Files.exists(target) && Files.exists(input) && Files.isSameFile(target, input)) {
        throw new InputException(
            target.toString(), "the output would overwrite an input", "Name another file");
      }
    }
    return target;
  }

  /** Refuses two outputs, either of which may be absent, that are one file. */
  public static void requireApart(@Nullable Path one, @Nullable Path other) {
    if (one == null || other == null) return;
    if (one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize())) {
      throw new InputException(
          other.toString(), "one output would overwrite the other", "Name another file");
    }
  }
}
