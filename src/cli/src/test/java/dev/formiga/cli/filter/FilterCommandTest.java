package dev.formiga.cli.filter;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.cli.Browser;
import dev.formiga.cli.Child;
import dev.formiga.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterCommandTest {
  private static final Path TANK = Run.example("tank");
  private static final Path SERIES = TANK.resolveSibling("tank.csv");

  @TempDir private Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path walk() throws IOException {
    return file(
        "walk.yaml",
        "plant: {type: linear, A: 1, noise: 1}\nsensor: {flow: {C: 1, noise: 3}}\ninitial: {covariance: 1}");
  }

  private static List<?> list(Run run, String key) {
    return (List<?>) Objects.requireNonNull(run.json().get(key));
  }

  @Test
  void aVariableWithNamedValuesIsEstimatedByName() throws IOException {
    Path scenario =
        file(
            "mode.yaml",
            """
            plant:
              type: equations
              state: {mode: {values: [idle, heating]}}
              next: {mode: 1 - mode}
            sensor: {y: {mean: mode, std: 1}}
            """);
    Path out = folder.resolve("out.csv");
    Run run = formiga("filter", scenario, file("r.csv", "y\n1.5\nNA\n"), "-o", out, "--json");
    assertEquals(Map.of("mode", List.of("heating", "idle")), run.json().get("likeliest"));
    List<String> rows = Files.readAllLines(out);
    assertTrue(rows.get(0).startsWith("t,mode_mean,mode_std,mode_q5,mode_q50,mode_q95,"));
    assertTrue(rows.get(0).endsWith(",mode_likeliest") && rows.get(1).endsWith(",heating"));
    int column = List.of(rows.get(0).split(",", -1)).indexOf("mode_heating_probability");
    // The reading makes the odds of heating e to 1. The first draw of 10,000 particles splits them
    // with a std of 0.005, which moves this probability by 0.004; the tolerance is five times that.
    assertEquals(
        Math.E / (1 + Math.E), Double.parseDouble(rows.get(1).split(",", -1)[column]), 0.02);
  }

  @Test
  void anExactFilterIsTheDefault() throws IOException {
    Run run =
        formiga(
                "filter",
                walk(),
                file("r.csv", "note;Flow\nx;2,0\ny;\n"),
                "--json",
                "--quantiles",
                0.5)
            .succeeded();
    assertEquals("kalman", run.json().get("method"));
    assertEquals(-0.5 - Math.log(8 * Math.PI) / 2, run.number("log_likelihood"), 1e-12);
    assertEquals(
        2,
        Objects.requireNonNull(
                (List<?>) ((Map<?, ?>) Objects.requireNonNull(run.json().get("mean"))).get("x1"))
            .size());
    assertEquals(run.json().get("mean"), run.json().get("q50"));
    assertEquals(List.of(), list(run, "resampled"));
  }

  @Test
  void aCollapseIsReportedInValidJson() throws IOException {
    Run run =
        formiga(
                "filter",
                walk(),
                file("r.csv", "flow\n1\n100000\n1\n"),
                "--particles",
                500,
                "--json")
            .succeeded();
    assertEquals(List.of(1), list(run, "collapsed"));
    assertTrue(run.err().contains("collapsed at step 1"), run.err());
    assertFalse(run.out().contains("NaN") || run.out().contains("Infinity"));
  }

  @Test
  void badInputIsRefusedAndWritesNothing() throws IOException {
    Path out = file("out.csv", "kept");
    formiga("filter", walk(), file("r.csv", "year,flux\n1,2\n"), "-o", out)
        .refused("no column \"flow\"", "year", "flux");
    formiga("filter", walk(), file("r.csv", "flow\n1\nhigh\n"), "-o", out)
        .refused("r.csv:3", "high");
    formiga("filter", walk(), file("r.csv", "flow\n"), "-o", out).refused("no readings");
    formiga("filter", TANK, file("r.csv", "gauge,outflow,pump\n1,,\n1,,0\n"), "-o", out)
        .refused("r.csv:2", "\"pump\" is missing");
    formiga("filter", TANK, SERIES, "--threshold", 0.5, "-o", out).refused("never below 1");
    formiga("filter", TANK, SERIES, "--particles", 0, "-o", out).refused("--particles");
    formiga("filter", TANK, SERIES, "--particles", 1_000_000_000, "-o", out).refused("memory");
    formiga("filter", Run.example("dosing"), SERIES, "-o", out).refused("no sensor");
    Path readings = file("r.csv", "flow\n1\n");
    formiga("filter", walk(), readings, "--plan").refused("linear plant");
    formiga("filter", walk(), readings, "-o", readings).refused("overwrite an input");
    assertEquals("kept", Files.readString(out));
  }

  @Test
  void namesStayTextInTheTableAndThePage() throws IOException {
    Path scenario =
        file(
            "s.yaml",
            """
        plant: {type: markov, states: ["=1+1", b], actions: [stay, swap], transitions: {stay: [[1, 0], [0, 1]], swap: [[0, 1], [1, 0]]}}
        sensor: {"<b>lamp": {table: [[0.75, 0.25], [0.25, 0.75]], values: ["<b>dark", lit]}}
        """);
    Path out = folder.resolve("out.csv");
    Path page = folder.resolve("page.html");
    formiga(
            "filter",
            scenario,
            file("r.csv", "<b>lamp,action\nlit,swap\n,stay\n"),
            "-o",
            out,
            "--report",
            page)
        .succeeded();
    List<String> rows = Files.readAllLines(out);
    int column = List.of(rows.get(0).split(",", -1)).indexOf("'=1+1_probability");
    assertEquals(0.25, Double.parseDouble(rows.get(1).split(",", -1)[column]), 1e-10);
    assertEquals(0.75, Double.parseDouble(rows.get(2).split(",", -1)[column]), 1e-10);
    try (Browser browser = new Browser().open(page)) {
      assertTrue(browser.text().contains("<b>lamp"));
      assertTrue(browser.text().contains("Probability of each value of state"));
      formiga("filter", TANK, SERIES, "-o", out, "--report", page).succeeded();
      browser.open(page).screen(360, true).assertDrawn();
      assertTrue(browser.text().contains("Effective sample size"));
    }
  }

  @Test
  void aLongPageKeepsSparseReadingsAndIsNotFlattenedByAWildOne() throws IOException {
    Path scenario =
        file(
            "s.yaml",
            """
            plant: {type: linear, A: [[1]], B: [[0]], noise: [[0.01]]}
            sensor: {C: [[1]], noise: [[1]]}
            """);
    // One step in 3 is drawn, and no reading falls on such a step.
    StringBuilder log = new StringBuilder("y1,u1\n");
    for (int t = 0; t < 6000; t++)
      log.append(t == 3001 ? "90000" : t % 30 == 1 ? Integer.toString(t / 30 % 2) : "")
          .append(",0\n");
    Path page = folder.resolve("page.html");
    formiga(
            "filter",
            scenario,
            file("r.csv", log.toString()),
            "-o",
            folder.resolve("out.csv"),
            "--report",
            page)
        .succeeded();
    try (Browser browser = new Browser().open(page)) {
      String plot = "[...plots.values()][0].plot";
      assertEquals(200L, browser.evaluate(plot + ".data[2].filter(y => y != null).length"));
      assertEquals(true, browser.evaluate(plot + ".scales.y.max < 10"));
      assertTrue(browser.text().contains("beyond the axis"));
    }
  }

  @Test
  void thePlansParticlesKeepTheWantedEss() throws IOException {
    Path scenario =
        file(
            "s.yaml",
            "plant: {type: grid, rows: ['.....'], slip: 0.4}\nsensor: {y: {mean: col, std: 0.7}}");
    Path readings = file("r.csv", "y,action\n0.2,east\n1.4,east\n2.9,stay\n1.1,west\n0.8,\n");
    Run plan =
        formiga("filter", scenario, readings, "--plan", "--ess", 20_000, "--json").succeeded();
    Run real =
        formiga(
                "filter",
                scenario,
                readings,
                "--particles",
                (int) plan.number("particles"),
                "--json")
            .succeeded();
    assertEquals(list(plan, "resampled"), list(real, "resampled"));
    // The ESS is known to a few times 1/√20,000 of itself.
    assertEquals(
        20_000,
        list(real, "ess").stream()
            .mapToDouble(ess -> ((Number) ess).doubleValue())
            .min()
            .orElseThrow(),
        1000);
  }

  @Test
  void theResultDependsOnTheSeedAndNotOnThreads() throws IOException, InterruptedException {
    List<String> tables = new ArrayList<>();
    Path readings = file("r.csv", String.join("\n", Files.readAllLines(SERIES).subList(0, 12)));
    for (int[] threadsAndSeed : new int[][] {{1, 7}, {4, 7}, {1, 8}}) {
      Path out = folder.resolve("out.csv");
      Child.under(
              "-XX:ActiveProcessorCount=" + threadsAndSeed[0],
              folder,
              "filter",
              TANK,
              readings,
              "--particles",
              40_000,
              "--seed",
              threadsAndSeed[1],
              "-o",
              out)
          .succeeded();
      tables.add(Files.readString(out));
    }
    assertEquals(tables.get(0), tables.get(1));
    assertNotEquals(tables.get(0), tables.get(2));
  }

  @Test
  void aLongSeriesFitsInASmallHeap() throws IOException, InterruptedException {
    Path readings = file("r.csv", "flow\n" + "0.5\n".repeat(200_000));
    Path out = folder.resolve("out.csv");
    Child.under(
            "-Xmx16m",
            folder,
            "filter",
            walk(),
            readings,
            "-o",
            out,
            "--report",
            folder.resolve("page.html"))
        .succeeded();
    assertTrue(Files.size(out) > 16 << 20);
  }

  @Test
  void theAntsDoBetterFilteredThanRawAndBestWithTheState() {
    Path ants = Run.example("ants");
    Path controller = folder.resolve("ants.fpc");
    formiga("synthesize", ants, "-o", controller).succeeded();
    double[] costs =
        Stream.of("raw", "filter", "truth")
            .mapToDouble(
                sight -> {
                  Run run =
                      formiga(
                          "simulate",
                          ants,
                          "--controller",
                          controller,
                          "--estimate",
                          sight,
                          "--runs",
                          100,
                          "--seed",
                          1,
                          "--json");
                  assertEquals(sight.equals("raw") ? 1 : 0, run.status(), sight);
                  return run.number("cost");
                })
            .toArray();
    // Each cost of 100 runs has a standard error under 3, so a gap of 20 is over 4σ.
    assertTrue(costs[0] > costs[1] + 20 && costs[1] > costs[2] + 20, Arrays.toString(costs));
  }
}
