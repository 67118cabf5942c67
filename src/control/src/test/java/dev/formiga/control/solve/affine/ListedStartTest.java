package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.filter.OutlierGate;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.Law;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** First states with no grid that are a table, a mixture or one point. */
class ListedStartTest {
  private static final String TURNTABLE =
      """
      horizon: 12
      plant:
        type: equations
        state: {a: {range: [0, 360], periodic: true}, w: {range: [-50, 50]}}
        action: {u: {range: [-40, 40]}}
        next: {a: a + w, w: {mean: w + u, std: 0.01}}
      initial: {file: states.csv}
      ideal:
        state: {normal: {a: {mean: 0, std: 0.5}}}
        action: {normal: {u: {mean: 0, std: 0.05}}}
      controller: {family: affine}
      """;

  /** Nearly all the weight is about the seam, and one row is far from it. */
  private static final String ROWS = "a,w,weight\n359,0,3e5\n1,0.1,1e5\n80,0,1\n200,0,0\n";

  private static Scenario load(Path folder, String yaml, String rows) throws IOException {
    Files.writeString(folder.resolve("states.csv"), rows);
    return Scenario.load(Files.writeString(folder.resolve("scenario.yaml"), yaml));
  }

  private static MultivariateNormal moments(Scenario scenario) {
    return scenario
        .plant()
        .normalStart(scenario.ideals(), new TruePlant(scenario).conditions())
        .orElseThrow();
  }

  @Test
  void runsStartAtTheRowsAndThePathAtTheirMeanTheShortWayRound(@TempDir Path folder)
      throws IOException {
    Scenario scenario = load(folder, TURNTABLE, "a,w,weight\n358,1,3\n2,5,1\n");
    MultivariateNormal start = moments(scenario);
    assertEquals(359, start.mean().get(0), 1e-9);
    assertEquals(2, start.mean().get(1), 1e-9);
    for (int k = 0; k < 4; k++) assertEquals(3, start.covariance().get(k), 1e-9);
    int count = 4000;
    Points points = new Points(2, count);
    new TruePlant(scenario).start().draw(points, new Noise(1, 1));
    for (int i = 0; i < count; i++)
      assertEquals(points.state[0][i] == 358 ? 1 : 5, points.state[1][i]);
    // The count is Binomial(4000, 3/4), which misses 5σ for under 1 seed in 10⁶.
    long first = Arrays.stream(points.state[0]).filter(a -> a == 358).count();
    assertEquals(3000, (double) first, 5 * Math.sqrt(count * 3 / 16.0));
  }

  /**
   * On linear equations the cost is linear in the first state's distribution, whatever its shape.
   */
  @Property(tries = 5, seed = "1")
  void aMixtureCostsWhatItsPartsDo(@ForAll long seed) {
    double[] w = new Random(seed).doubles(2, -1, 1).toArray();
    String part = "normal: {a: {mean: 0, std: %s}, w: {mean: %s, std: %s}}";
    String point = part.formatted(0, w[0], 0);
    String wide = part.formatted(0.3, w[1], 0.2);
    String mixture = "mixture: [{share: 1, %s}, {share: 3, %s}]".formatted(point, wide);
    assertEquals((cost(point) + 3 * cost(wide)) / 4, cost(mixture), 1e-5);
  }

  private static double cost(String initial) {
    return Synthesizer.synthesize(Scenario.parse(TURNTABLE.replace("file: states.csv", initial)))
        .cost();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "horizon: 12",
        "horizon: infinite",
        "horizon: 12\nthen: hold",
        "horizon: 12\nswarm: {agents: 1000}\nobjective: [{type: limit, output: w, max: 40}]",
        "horizon: infinite\nswarm: {agents: 1000}\nobjective: [{type: limit, output: w, max: 40}]"
      })
  void theLimitsCoverARareRowAllTheWay(String schedule, @TempDir Path folder) throws IOException {
    Design design =
        Synthesizer.synthesize(load(folder, TURNTABLE.replace("horizon: 12", schedule), ROWS));
    Law law = design.controller().law();
    assertNull(law.meanAction(0, new double[] {180, 0}), "a row with no weight widens nothing");
    double[] state = {80, 0};
    for (int t = 0; t < (schedule.equals("horizon: 12") || law.steps() == 12 ? 12 : 40); t++) {
      double[] action = law.meanAction(Math.min(t, law.steps() - 1), state);
      assertNotNull(action, "step " + t);
      state = new double[] {state[0] + state[1], state[1] + action[0]};
    }
  }

  @Test
  void aRowThatTheLawCannotServeIsNamedAndWidensNoLimit(@TempDir Path folder) throws IOException {
    String weak =
        TURNTABLE
            .replace("w + u,", "0.5*w + u + 15*sin(a*pi/180),")
            .replace("[-40, 40]", "[-5, 5]");
    Design design = Synthesizer.synthesize(load(folder, weak, ROWS));
    List<String> notes = design.solution().notes();
    assertTrue(notes.toString().contains("does not hold from a=80 w=0"), notes.toString());
    assertNull(design.controller().law().meanAction(0, new double[] {80, 0}));
    String message = refusal(folder, weak.replace("horizon: 12", "horizon: infinite"));
    assertTrue(message.contains("from initial, at a=80 w=0, to"), message);
  }

  /** Only the second reading shows the row's speed. One far beyond every row is still set aside. */
  @ParameterizedTest
  @CsvSource({"10, 10", "150, 0"})
  void aLiveFilterBelievesAReadingOfARareRow(double reading, double believed, @TempDir Path folder)
      throws IOException {
    String yaml = TURNTABLE + "sensor: {y: {mean: a, std: 0.5}}";
    Scenario scenario = load(folder, yaml, "a,w,weight\n0,0,1e5\n0,10,1\n");
    Filter filter = Filters.of(scenario, FilterOptions.DEFAULT.withGate(OutlierGate.LIVE));
    filter.next(0);
    filter.next(Input.known(0), reading);
    assertEquals(believed, filter.mean(1), 0.2);
  }

  @Test
  void aStatedLimitThatLeavesOutARowIsNoted(@TempDir Path folder) throws IOException {
    String yaml = TURNTABLE.replace("affine", "affine, max_deviation: {a: 30}");
    String notes = Synthesizer.synthesize(load(folder, yaml, ROWS)).solution().notes().toString();
    assertTrue(notes.contains("From a=80 w=0 in initial, a is further than"), notes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          uniform | has no normal for a
          [1, 2] | these variables have no grid
          {shares: {w > 0: 1}} | these variables have no grid
          {forbid: w > 0} | can only be summed and drawn on a grid
          {file: states.csv, normal: {w: {mean: 0, std: 1}}} | just one of normal, file and mixture
          {mixture: [{weight: 1, file: states.csv}]} | Write share in place of weight
          {mixture: [{share: 0, file: states.csv}]} | has no share above 0
          {mixture: [{share: 1, normal: {a: {mean: 0, std: 1}}}]} | has no normal for w
          {normal: {a: {mean: 0, std: -1}, w: {mean: 0, std: 0}}} | is not above 0
          """)
  void whatNeedsAGridIsRefused(String initial, String cause, @TempDir Path folder) {
    String message = refusal(folder, TURNTABLE.replace("{file: states.csv}", initial));
    assertTrue(message.contains(cause), message);
  }

  private static String refusal(Path folder, String yaml) {
    return Objects.requireNonNull(
        assertThrows(InputException.class, () -> Synthesizer.synthesize(load(folder, yaml, ROWS)))
            .getMessage());
  }
}
