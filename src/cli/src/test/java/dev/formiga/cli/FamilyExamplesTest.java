package dev.formiga.cli;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FamilyExamplesTest {
  @Test
  void thePendulumsFileIsAHundredTimesSmallerForFivePercentMore(@TempDir Path folder)
      throws IOException {
    String yaml = Files.readString(Run.example("pendulum"));
    Path free =
        Files.writeString(
            folder.resolve("free.yaml"), yaml.replaceFirst("(?m)^controller:.*\n(  .*\n)+", ""));
    Run table =
        formiga("synthesize", free, "-o", folder.resolve("table.fpc"), "--json").succeeded();
    Run small =
        formiga("synthesize", Run.example("pendulum"), "-o", folder.resolve("small.fpc"), "--json")
            .succeeded();
    assertEquals(table.number("cost"), small.number("free_cost"));
    assertTrue(
        small.number("cost") > table.number("cost")
            && small.number("cost") <= 1.05 * table.number("cost"),
        small.out());
    assertTrue(100 * small.number("bytes") <= table.number("bytes"), small.out() + table.out());
  }

  @Test
  void aGaussianLawCostsInSimulationWhatSynthesisSaid(@TempDir Path folder) throws IOException {
    String yaml =
        Files.readString(Run.example("pendulum")).replace("horizon: infinite", "horizon: 4");
    Path scenario =
        Files.writeString(
            folder.resolve("short.yaml"), yaml.substring(0, yaml.indexOf("simulation:")));
    Path law = folder.resolve("short.fpc");
    Run design = formiga("synthesize", scenario, "-o", law, "--json").succeeded();
    Run trial =
        formiga(
                "simulate",
                scenario,
                "--controller",
                law,
                "--plant",
                "model",
                "--agents",
                20_000,
                "--runs",
                1,
                "--json")
            .succeeded();
    // A mean of 20,000 independent paths: a correct cost misses 5σ for under 1 seed in 10⁶.
    assertEquals(design.number("cost"), trial.number("cost"), 5 * trial.number("cost_stderr"));
  }
}
