package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogReportTest {
  private static final Instant START = Instant.parse("2027-07-15T00:00:00Z");

  private static final String TANK =
      """
      period: 1 min
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 11}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.7*level + 3*pump, std: 0.1}}
      swarm: {agents: 100, coupling: shared}
      sensor: {gauge: {mean: level, std: 0.1}}
      ideal: {state: {normal: {level: {mean: 5, std: 1}}}}
      forbid: level < 1.5
      horizon: 20
      then: repeat
      simulation:
        require:
          level_rms: 0.6
          never: {"</script><i>late": level > 8 and t == 20, busy: pump > 0.9}
      """;

  private static final String HEATERS =
      """
      period: 1 min
      start: 2027-07-15T00:00Z
      signals: {cap: 100 + t}
      plant:
        type: equations
        state: {lit: {values: [0, 1]}}
        action: {u: {values: [0, 1]}}
        next: {lit: u}
      swarm: {agents: 100}
      outputs: {power: 2*u}
      objective:
        - {type: track, output: power, reference: 1, weight: 1}
        - {type: limit, name: cable, output: power, max: 1.5, risk: 0.01}
      horizon: 10
      simulation:
        require: {tracking_rms: 0.1, power_mean: {min: 90}, fleet_never: {over: power > cap}}
      """;

  @TempDir private Path folder;

  private String rows(String header, int count, IntFunction<String> cells) {
    StringBuilder text = new StringBuilder("time,step,phase,digest," + header + "\n");
    for (int t = 0; t < count; t++)
      text.append(START.plusSeconds(60L * t) + "," + t + ",running,d," + cells.apply(t) + "\n");
    return text.toString();
  }

  private Run report(String yaml, String log, Object... options) throws IOException {
    List<Object> arguments = new ArrayList<>(List.of("report"));
    arguments.add(Files.writeString(folder.resolve("scenario.yaml"), yaml));
    arguments.add(Files.writeString(folder.resolve("log.csv"), log));
    arguments.addAll(List.of("-o", folder.resolve("log.html")));
    arguments.addAll(List.of(options));
    return Run.formiga(arguments.toArray());
  }

  private static void assertSays(Run run, int status, String... lines) {
    assertEquals(status, run.status(), run.out() + run.err());
    for (String line : lines) assertTrue(run.out().contains(line), line + " in\n" + run.out());
  }

  @Test
  void anEstimateIsFoundUnderAHeaderWithSpacesAndAnUnknownPhaseIsRefused() throws IOException {
    String log = rows("gauge,Level Mean", 21, t -> t == 20 ? "5,9" : "5,5");
    assertTrue(report(TANK, log).out().contains("FAIL  </script><i>late"));
    assertTrue(report(TANK, log.replace("running", "run")).err().contains(":2: \"run\" is not a"));
  }

  @Test
  void aMostlySilentSensorShowsNoRequirementMet() throws IOException {
    String log = rows("gauge,level_mean", 60, t -> t > 20 ? "," : "5,5");
    assertSays(report(TANK, log), 0, "?     forbid", "?     level_rms");
  }

  @Test
  void aSharedPlantIsJudgedByItsEstimateOrElseItsReading() throws IOException {
    IntFunction<String> wild =
        t -> t == 40 ? "9,5.5" : t == 41 ? "9," : t == 42 ? "1.2," : "5.4,5.5";
    assertSays(
        report(TANK, rows("gauge,level_mean", 41, wild)),
        0,
        "level_rms (at most 0.6): 0.5 over 40 steps",
        "?     busy");
    assertSays(
        report(TANK, rows("gauge,level_mean", 43, wild)), 1, "ok    </script>", "ok    forbid");

    String log = rows("gauge,level_mean", 2000, t -> t == 1500 ? "9," : t == 1600 ? "0.5," : "5,5");
    assertSays(report(TANK, log, "--from", "2027-07-16T05:00+02:00"), 0, "380 steps from");
    assertSays(
        report(TANK, log),
        1,
        "1 of 2,000 steps, first at 2027-07-16T01:00:00Z (step 1500)",
        "FAIL  forbid");
    try (Browser browser = new Browser()) {
      browser.open(folder.resolve("log.html")).assertDrawn();
      assertTrue(browser.find(".verdict").getText().contains("</script><i>late"));
      assertEquals(
          9, ((Number) browser.evaluate("Math.max(...data.charts[0].lines[1].high)")).intValue());
      assertFalse(browser.text().matches("(?s).*(undefined|NaN|null).*"), browser.text());
    }
  }

  @Test
  void aMeterShowsTheActionOfTheStepBefore() throws IOException {
    String header = "power,cable_max,reference";
    assertSays(
        report(HEATERS, rows(header, 11, t -> (t == 6 ? 105 : 100) + ",1.5,1")),
        0,
        "MET: the 4 requirements");
    assertSays(
        report(HEATERS, rows(header, 6, t -> (t == 5 ? 105 : 70) + ",1.5,0.7")),
        1,
        "FAIL  over",
        "?     power_mean");
    // The meter may also give the mean for each agent, and the limit is the one that was in force.
    assertSays(
        report(
            HEATERS,
            rows("output,cable_max,reference", 11, t -> "1," + (t == 3 ? 0.9 : 1.5) + ",1")),
        1,
        "FAIL  cable (never above its max): 1 of 11 steps",
        "ok    power_mean (at least 90): 100");
  }

  @Test
  void aLogAsASpreadsheetSavesItOrAPowerCutLeavesItGivesTheSameAnswer() throws IOException {
    String log = rows("gauge,level_mean", 30, t -> "5.25,5.5");
    String clean = report(TANK, log).succeeded().out();
    assertEquals(clean, report(TANK, log + "2027-07-15T00:3").out());
    String saved =
        "\uFEFFWard 7\r\n"
            + log.replace(',', ';')
                .replace('.', ',')
                .replace("gauge", "Gauge")
                .replace("\n", "\r\n");
    assertEquals(clean, report(TANK, saved).out());
  }

  @Test
  void aNamedStateIsReadAsTheLogEscapesIt() throws IOException {
    String machine =
        """
      plant: {type: markov, states: [fine, "=worn"], actions: [run], transitions: {run: [[0.9, 0.1], [0, 1]]}}
      swarm: {agents: 1, coupling: shared}
      ideal: {state: uniform}
      horizon: infinite
      simulation: {require: {never: {bad: state != fine}}}
      """;
    assertSays(
        report(machine, rows("state", 5, t -> t < 3 ? "fine" : "'=worn")), 1, "2 of 5 steps");
  }

  @Test
  void aFileThatIsNoLogOfThisScenarioIsRefused() throws IOException {
    report(TANK, "time,gauge\n0,5\n").refused("log.csv:1", "digest");
    report(TANK, rows("power", 3, t -> "1")).refused("gauge");
    report(TANK, rows("gauge", 0, t -> "")).refused("no step");
    report(TANK, rows("gauge", 3, t -> t == 1 ? "high" : "5")).refused("log.csv:3");
  }
}
