package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FitCommandTest {
  private static final String TANK =
      """
      plant:
        type: equations
        constants:
          gain: %s
          drain: %s
          ripple: %s
          error: %s
        state: {level: {range: [0, 8], points: 161}}
        action: {pump: {range: [0, 1], points: 11}}
        next: {level: {mean: "level + gain*pump - drain*sqrt(max(level, 0))", std: ripple}}
      sensor: {gauge: {mean: level, std: error}}
      initial: {normal: {level: {mean: 3, std: 0.3}}}
      horizon: 30
      cost: 10*(level - 4)^2
      effort: 0.05
      """;

  private static final String UNKNOWN =
      TANK.formatted(
          "{guess: 0.4, min: 0.1, max: 5}",
          "{guess: 0.5, min: 0.01, max: 1}",
          "{guess: 0.5, min: 0.001, max: 1}",
          "{guess: 0.5, min: 0.001, max: 1}");

  @TempDir Path folder;
  private Path scenario;
  private Path log;
  private Path fitted;

  @BeforeEach
  void simulateTheTank() throws IOException {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder("pump,gauge\n");
    double level = 3;
    for (int t = 0; t < 300; t++) {
      double pump = random.nextDouble();
      rows.append(pump).append(',').append(level + 0.2 * random.nextGaussian()).append('\n');
      level += pump - 0.25 * Math.sqrt(level) + 0.1 * random.nextGaussian();
    }
    log = Files.writeString(folder.resolve("log.csv"), rows);
    scenario = Files.writeString(folder.resolve("tank.yaml"), UNKNOWN);
    fitted = folder.resolve("fitted.yaml");
  }

  /** What the law that is designed from a scenario costs on the true tank. */
  private double costOnTheTruth(Path designedFrom, Path truth) {
    Path law = folder.resolve("law.fpc");
    Run.formiga("synthesize", designedFrom, "-o", law).succeeded();
    Run run = Run.formiga("simulate", truth, "--controller", law, "--runs", 10_000, "--json");
    assertTrue(run.succeeded().number("cost_stderr") < 0.005 * run.number("cost"), run.out());
    return run.number("cost");
  }

  @Test
  void aLawFromTheFittedModelCostsWithinFivePercentOfOneFromTheTruth() throws IOException {
    Path truth = Files.writeString(folder.resolve("true.yaml"), TANK.formatted(1, 0.25, 0.1, 0.2));
    Run.formiga("fit", scenario, log, "-o", fitted).succeeded();
    double best = costOnTheTruth(truth, truth);
    assertEquals(best, costOnTheTruth(fitted, truth), 0.05 * best);
    assertTrue(costOnTheTruth(scenario, truth) > 2 * best, "the guesses would have done as well");
  }

  @Test
  void theKilnsConstantsAreFoundAndWritten() {
    Path config = Run.ROOT.resolve("config");
    Path report = folder.resolve("kiln.html");
    Run run =
        Run.formiga(
                "fit",
                Run.example("kiln"),
                config.resolve("kiln.csv"),
                "--starts",
                1,
                "--test",
                config.resolve("kiln-test.csv"),
                "-o",
                fitted,
                "--report",
                report,
                "--json")
            .succeeded();
    Map<String, Double> written = Scenario.load(fitted).plant().constants();
    Map.of("heating", 14.0, "lag", 4.0, "leak", 0.008, "glow", 4.0, "draught", 0.8, "error", 1.5)
        .forEach(
            (name, truth) -> {
              double value = entry(run, "constants", name);
              assertEquals(truth, value, 4 * entry(run, "stderr", name), name);
              assertEquals(value, written.get(name), 1e-9 * value);
            });
    // The draught adds up over about 60 steps, to an error of about 0.8·√30 = 4.4.
    assertTrue(entry(run, "test_rms", "thermocouple") < 2 * 4.4, run.out());
    assertTrue(Files.exists(report));
    assertEquals("", run.err());
  }

  @Test
  void theReportDrawsTheFitTheFreeRunAndTheResiduals() throws IOException {
    Path report = folder.resolve("fit.html");
    Path test = Files.copy(log, folder.resolve("<i>held.csv"));
    Run.formiga("fit", scenario, log, "--test", test, "-o", fitted, "--report", report).succeeded();
    try (Browser browser = new Browser()) {
      browser.open(report).assertDrawn();
      String text = browser.text();
      for (String words : List.of("gauge in log.csv", "<i>held.csv: RMS error", "Autocorrelation"))
        assertTrue(text.contains(words), text);
      assertFalse(text.matches("(?s).*(undefined|NaN|null).*"), text);
    }
  }

  private static double entry(Run run, String key, String name) {
    return ((Number) ((Map<?, ?>) run.json().get(key)).get(name)).doubleValue();
  }

  @Test
  void aStandardErrorWithNoMeaningIsNull() throws IOException {
    Files.writeString(scenario, UNKNOWN.replace("max: 5", "max: 0.8"));
    Run run = Run.formiga("fit", scenario, log, "-o", fitted, "--json").succeeded();
    Map<?, ?> stderr = (Map<?, ?>) run.json().get("stderr");
    assertTrue(stderr.containsKey("gain"));
    assertNull(stderr.get("gain"));
    assertTrue(run.err().contains("gain sits at its limit"), run.err());
  }

  @Test
  void badRequestsAreRefusedBeforeAnythingIsWritten() throws IOException {
    Run.formiga("fit", scenario, log, "-o", scenario).refused("overwrite an input");
    Run.formiga("fit", scenario, log, "-o", fitted, "--test", log, "--warm-up", 300)
        .refused("no reading is left", "--warm-up");
    Run.formiga("fit", scenario, log, "-o", fitted, "--starts", 0).refused("--starts");
    Run.formiga("fit", Run.example("tank"), log, "-o", fitted).refused("no unknown constant");
    Run.formiga("fit", Run.example("patrol"), log, "-o", fitted).refused("{log: FILE}");
    Files.writeString(log, "pump,gauge\n0,3\n1,3\n");
    Run.formiga("fit", scenario, log, "-o", fitted).refused("2 readings cannot determine");
    assertFalse(Files.exists(fitted));
    assertEquals(UNKNOWN, Files.readString(scenario));
  }
}
