package dev.formiga.bench.fuzz;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder for the files that hold the fuzzer's bytes. */
final class Scratch {
  /** Small scenarios, one for each kind of controller. */
  static final Path SCENARIOS = Path.of("src/bench/seeds/Scenario");

  private static final Path FOLDER = folder();

  private Scratch() {}

  private static Path folder() {
    try {
      return Files.createTempDirectory("formiga-fuzz");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(String name, byte[] bytes) throws IOException {
    return Files.write(FOLDER.resolve(name), bytes);
  }

  /** Copies in all that a folder holds. */
  static void copy(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.skip(1).toList())
        Files.copy(path, FOLDER.resolve(folder.relativize(path)));
    }
  }

  /** A plant that is accepted must have rows that sum to 1. */
  static void readPlant(String plant) {
    try {
      Scenario scenario =
          ScenarioFile.parse(FOLDER.resolve("fuzz.yaml"), "plant: " + plant).toScenario();
      if (scenario.plant().states().size() > 4096) return;
      Row row = new Row();
      ((FinitePlant) scenario.plant()).kernel(0).row(0, 0, row);
      double sum = 0;
      for (int i = 0; i < row.size(); i++) sum += row.value(i);
      if (!(Math.abs(sum - 1) < 1e-9)) throw new AssertionError("a row sums to " + sum);
    } catch (InputException refused) {
      requireFileName(refused);
    }
  }

  static void requireFileName(InputException refused) {
    if (!String.valueOf(refused.getMessage()).contains(FOLDER.toString()))
      throw new AssertionError("no file is named", refused);
  }
}
