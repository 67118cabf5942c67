package dev.formiga.cli.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.cli.Child;
import dev.formiga.cli.Run;
import dev.formiga.control.yaml.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

public class SimulateCommandTest {
  public static final String TANK =
      """
      plant:
        type: equations
        constants: {kept: 0.8}
        state: {level: {range: [0, 10], points: 41}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: kept*level + 2*pump, std: 0.1}}
      swarm: {agents: 50, coupling: shared}
      ideal: {state: {normal: {level: {mean: 5, std: 0.3}}}}
      initial: {normal: {level: {mean: 4, std: 0.2}}}
      horizon: 16
      safe_action: {pump: 0}
      simulation:
        require: {never: {dry: level < 2}}
      """;

  @TempDir private Path folder;

  private Path write(String name, String yaml) throws IOException {
    return Files.writeString(folder.resolve(name), yaml);
  }

  static List<Path> examples() throws IOException {
    return Run.examples().stream().filter(file -> ScenarioFile.read(file).has("horizon")).toList();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyExampleHasRequirementsAndMeetsThem(Path example) throws IOException {
    Path report = folder.resolve("report.html");
    Run run = Run.formiga("simulate", example, "--report", report);
    assertEquals(0, run.status(), run.out() + run.err());
    assertTrue(run.out().startsWith("GO"), run.out());
    assertTrue(Files.size(report) < 5_000_000);
  }

  @Test
  void oneRunGivesNoVerdictButExitsWithZero() throws IOException {
    Path file = write("tank.yaml", TANK);
    Run run = Run.formiga("simulate", file, "--runs", 1).succeeded();
    assertTrue(run.out().startsWith("No verdict: too few runs"), run.out());
    Run json = Run.formiga("simulate", file, "--runs", 1, "--json");
    assertEquals("too few runs", json.json().get("verdict"));
    Run sweep = Run.formiga("simulate", file, "--sweep", "simulation.runs=1,5").succeeded();
    assertTrue(sweep.out().matches("(?s).*too few runs\\R.*GO\\R.*"), sweep.out());
  }

  @Test
  void aForbidBetweenPointsIsWarnedOfEverywhereAndItsBreachesAreListed() throws IOException {
    String forbid = "{state: {forbid: (level > 5.01)*(level < 5.24), normal:";
    Path file = write("tank.yaml", TANK.replace("{state: {normal:", forbid) + "  runs: 10\n");
    Path law = folder.resolve("tank.fpc");
    Object warnings = Run.formiga("check", file, "--json").json().get("warnings");
    Run trial = Run.formiga("simulate", file, "--json");
    for (Run run :
        List.of(
            Run.formiga("synthesize", file, "-o", law, "--json"),
            Run.formiga("simulate", file, "--controller", law, "--json"),
            trial)) {
      assertTrue(run.succeeded().err().contains("forbid matches no point"), run.err());
      assertEquals(warnings, run.json().get("warnings"));
    }
    assertTrue(trial.out().contains("\"breaches\":[{\"name\":\"ideal.state.forbid\""), trial.out());
  }

  @Test
  void aFailingTrialPrintsTheCommandThatReplaysIt() throws IOException {
    Path file = write("my tank.yaml", TANK + "  faults: {loss: 0.95}\n");
    Run failed =
        Run.formiga("simulate", file, "--runs", 30, "--report", folder.resolve("why.html"));
    assertEquals(1, failed.status());
    assertTrue(failed.out().startsWith("NO-GO"), failed.out());
    assertTrue(
        failed.out().contains("Replay: formiga simulate --seed 1 '" + file + "' --runs 30\n"),
        failed.out());
    Run replay = Run.formiga("simulate", "--seed", 1, file, "--runs", 30);
    assertEquals(failed.out().lines().toList().get(1), replay.out().lines().toList().get(1));
  }

  @Test
  void aSweepShowsHowMuchLossTheFleetBears() throws IOException {
    Run run =
        Run.formiga(
            "simulate",
            write("tank.yaml", TANK),
            "--sweep",
            "loss=0,0.2,0.95",
            "--runs",
            10,
            "--json");
    assertEquals(1, run.status());
    assertEquals(List.of(true, true, false), column(run, "passed"));
  }

  @Test
  void aSweepOfASharedSwarmDesignsForEachSize() throws IOException {
    Run run =
        Run.formiga("simulate", write("tank.yaml", TANK), "--sweep", "agents=4,400", "--json");
    List<?> costs = column(run, "cost_predicted");
    assertTrue((Double) costs.get(0) > (Double) costs.get(1) + 1, costs.toString());
  }

  private static List<?> column(Run run, String key) {
    if (!(run.json().get("sweep") instanceof List<?> trials)) throw new AssertionError(run.out());
    return trials.stream().map(trial -> ((Map<?, ?>) trial).get(key)).toList();
  }

  @Test
  void aControllerCanBeTriedInAWorldThatItWasNotMadeFor() throws IOException {
    Path law = folder.resolve("tank.fpc");
    double designed =
        Run.formiga("synthesize", write("tank.yaml", TANK), "-o", law, "--json")
            .succeeded()
            .number("cost");
    Path leaky = write("leaky.yaml", TANK.replace("kept: 0.8", "kept: 0.65"));
    Run run =
        Run.formiga(
                "simulate", leaky, "--controller", law, "--plant", "model", "--runs", 500, "--json")
            .succeeded();
    assertTrue(run.number("cost") > 2 * designed);
    assertEquals(run.number("cost_predicted"), run.number("cost"), 5 * run.number("cost_stderr"));
    Run.formiga("simulate", write("fine.yaml", TANK.replace("41", "81")), "--controller", law)
        .refused("other states", "81");
  }

  @Test
  void anInfiniteCostIsNullInJson() throws IOException {
    Path file =
        write(
            "tank.yaml",
            TANK.replace("std: 0.3}}}}", "std: 0.3}}}, action: [0, 1]}")
                + "  faults: {dead: 0.1}\n");
    Run run = Run.formiga("simulate", file, "--runs", 2, "--json").succeeded();
    assertNull(run.json().get("cost"));
    assertTrue(run.out().contains("The cost is infinite"));
  }

  @Test
  void theTraceHasARowForEachState() throws IOException {
    Path trace = folder.resolve("trace.csv");
    Run.formiga("simulate", write("tank.yaml", TANK), "--trace", trace).succeeded();
    List<String> rows = Files.readAllLines(trace);
    assertEquals(
        "t,level,level_low,level_high,level_target,level_predicted,pump,pump_low,pump_high",
        rows.get(0));
    assertEquals(18, rows.size());
    assertEquals(5, Double.parseDouble(rows.get(17).split(",", -1)[1]), 0.3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--runs 0 | --runs",
        "--agents 1.5 | --agents",
        "--steps 17 | outlasts the horizon",
        "--sweep loss | loss=0,0.1",
        "--sweep los=1 | unknown key",
        "--sweep loss=0,2 | from 0 to 1",
        "--sweep loss=0.1 --engine counts | faults",
        "--plant-only | --fleet",
        "--rate 5 | --live",
        "--live --runs 2 | one run",
        "--fleet a | --live"
      })
  void badOptionsAreRefused(String options, String words) throws IOException {
    List<Object> arguments = new ArrayList<>(List.of("simulate", write("tank.yaml", TANK)));
    arguments.addAll(List.of(options.split(" ")));
    Run.formiga(arguments.toArray()).refused(words);
  }

  @Test
  void aReportNeverOverwritesTheScenario() throws IOException {
    Path file = write("tank.yaml", TANK);
    Run.formiga("simulate", file, "--report", file).refused("overwrite");
    assertEquals(TANK, Files.readString(file));
  }

  @Test
  void theSeedAloneDecidesTheResult() throws IOException, InterruptedException {
    Path file =
        write(
            "tanks.yaml",
            TANK.replace("50, coupling: shared", "40000").replace("level < 2", "level < -9")
                + "  runs: 2\n  steps: 3\n");
    String one = inOwnProcess(1, file);
    assertFalse(one.isEmpty());
    assertEquals(one, inOwnProcess(3, file));
    assertNotEquals(
        Run.formiga("simulate", file, "--seed", 2, "--json").number("cost"),
        Run.formiga("simulate", file, "--json").number("cost"));
  }

  /** Runs ideal agents with no loss, and agents with their own receivers with some. */
  private String inOwnProcess(int threads, Path file) throws IOException, InterruptedException {
    String json =
        Child.under(
                "-XX:ActiveProcessorCount=" + threads,
                folder,
                "simulate",
                file,
                "--plant",
                "model",
                "--engine",
                "agents",
                "--sweep",
                "loss=0,0.3",
                "--json")
            .succeeded()
            .out();
    return json.replaceAll("\"seconds\":[^,}]*", "");
  }
}
