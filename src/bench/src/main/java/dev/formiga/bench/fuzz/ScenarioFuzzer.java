package dev.formiga.bench.fuzz;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.check.MemoryEstimate;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;

/** Scenario files, with the files that the seeds name beside them. */
public final class ScenarioFuzzer {
  /** Building a larger model would take the time that is meant for the reader. */
  private static final double MAX_MODEL_BYTES = 2e5;

  private ScenarioFuzzer() {}

  /** Jazzer calls this once, before the first input. */
  public static void fuzzerInitialize() throws IOException {
    Scratch.copy(Path.of("config"));
    Scratch.copy(Scratch.SCENARIOS);
  }

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    try {
      Scenario scenario = Scenario.load(Scratch.write("fuzz.yaml", input));
      if (MemoryEstimate.bytes(scenario) <= MAX_MODEL_BYTES && scenario.hasHorizon()) {
        var unused = new Synthesizer(scenario).warnings();
      }
    } catch (InputException refused) {
      Scratch.requireFileName(refused);
    }
  }
}
