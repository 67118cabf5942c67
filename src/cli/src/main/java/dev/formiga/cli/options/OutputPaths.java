package dev.formiga.cli.options;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where commands write their files. */
public final class OutputPaths {
  private OutputPaths() {}

  /** The input's name with an ending in place of its extension, in the working folder. */
  public static Path named(Path input, String ending) {
    return Path.of(String.valueOf(input.getFileName()).replaceFirst("\\.[^.]*$", "") + ending);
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

  /** Checks each of the outputs that is given, and refuses two that are one file. */
  public static void checkAll(List<? extends @Nullable Path> outputs, Path... inputs)
      throws IOException {
    Set<Path> earlier = new HashSet<>();
    for (Path output : outputs) {
      if (output != null && !earlier.add(check(output, inputs).toAbsolutePath().normalize())) {
        throw new InputException(
            output.toString(), "one output would overwrite the other", "Name another file");
      }
    }
  }
}
