package dev.formiga.control.model.plants.equations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiscreteVariablesTest {
  private static final int N = 50_000;

  private final Noise noise = new Noise(5, 0);

  /** A range n with the given law, beside a noisy range x and a counter m. */
  private static Scenario counter(String law, String rest) {
    return Scenario.parse(
        """
        plant:
          type: equations
          constants: {k: 1}
          state:
            n: {range: [0, 10], points: 11}
            x: {range: [0, 10], points: 11}
            m: {range: [0, 1], points: 11}
          action: {u: {values: [0, 1]}, v: {range: [-1, 1], points: 3}}
          next: {n: {%s}, x: {mean: x, std: 0.1}, m: {mean: m + 0.1*u}}
        %s
        """
            .formatted(law, rest));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mean: n + u | | true",
        "mean: n + 10*m | | true",
        "mean: n + (x > 5) | | true",
        "mean: n + (t == 7) | horizon: 9 | true",
        "mean: n + v | horizon: 9 | true",
        "mean: n + (x > k) | simulation: {vary: {k: 0.1}} | true",
        "mean: n | | false",
        "mean: n + (k - 1)*u | | false",
        "mean: n + u, std: 0.01 | | false",
        "mean: n + u, std: 0.01*(n == 4) | | false",
        "mean: n + u/2 | | false",
        "mean: n + 1 - (t == 7)/2 | horizon: 9 | false",
        "mean: x | | false",
        "mean: 1e6*(x - 5) | | false",
        "mean: n + v | | false",
        "mean: n + k*u | simulation: {vary: {k: 0.1}} | false",
        "mean: n + 10*u | swarm: {agents: 10, coupling: shared} | false",
        "mean: n + 10*m | swarm: {agents: 10, coupling: shared} | false"
      })
  void aRangeIsDiscreteIfItsTrueMovesLandOnItsPoints(ArgumentsAccessor row) {
    String rest = row.getString(1);
    Scenario scenario = counter(String.valueOf(row.getString(0)), rest == null ? "" : rest);
    List<String> varied = List.copyOf(scenario.simulation().vary().keySet());
    assertEquals(row.getBoolean(2), new TruePlant(scenario, varied).discreteVariables()[0]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uniform", "{normal: {n: {mean: 5, std: 2}}}", "{cost: n/3 + m}"})
  void aCounterStartsOnItsPointsAndStopsAtItsEnd(String initial) {
    Scenario scenario = counter("mean: n + u", "initial: " + initial);
    Points points = new Points(3, 1000);
    new TruePlant(scenario).start().draw(points, noise);
    assertTrue(Arrays.stream(points.state[0]).allMatch(n -> n == Math.rint(n)));
    assertTrue(Arrays.stream(points.state[1]).anyMatch(x -> x != Math.rint(x)));
    Dynamics dynamics = new TruePlant(scenario).dynamics();
    for (int t = 0; t < 10; t++) dynamics.move(t, points, new double[] {1, 0}, noise);
    assertTrue(Arrays.stream(points.state[0]).allMatch(n -> n == 10));
    // Ten additions of 0.1 do not make 1 unless each is put back on its point.
    assertTrue(Arrays.stream(points.state[2]).allMatch(m -> m == 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mean: 0.02", "mean: 2.5", "mean: 9", "mean: 0.7, std: 1.3"})
  void listedValuesAreDrawnWithTheDesignModelsChances(String law) {
    Scenario scenario =
        Scenario.parse(
            "plant: {type: equations, state: {d: {values: [0, 1, 5]}}, next: {d: {" + law + "}}}");
    Points points = new Points(1, N);
    new TruePlant(scenario).dynamics().move(0, points, new double[0], noise);
    Row row = new Row();
    ((FinitePlant) scenario.plant()).kernel(0).row(0, 0, row);
    long onValues = 0;
    for (int entry = 0; entry < row.size(); entry++) {
      double value = scenario.plant().states().point(row.index(entry))[0];
      double p = row.value(entry);
      long count = Arrays.stream(points.state[0]).filter(d -> d == value).count();
      // The count is Binomial(N, p): a correct draw misses 5σ for under 1 seed in 10⁶.
      assertEquals(N * p, (double) count, 5 * Math.sqrt(N * p * (1 - p)));
      onValues += count;
    }
    assertEquals(N, onValues);
  }

  @Test
  void theFilterFindsARareDrawThatItsReadingShows() {
    Filter filter =
        Filters.of(
            Scenario.parse(
                """
                plant: {type: equations, state: {d: {values: [0, 1]}}, next: {d: {mean: 0.1}}}
                sensor: {y: {mean: d, std: 0.5}}
                initial: [1, 0]
                """));
    filter.next(Input.NONE, new double[] {0});
    filter.next(Input.NONE, new double[] {1});
    // Bayes' rule gives 0.1/(0.1 + 0.9·e⁻²) = 0.451. With n particles its standard deviation is
    // 0.451·0.549/√(0.09·n), and five of those are 0.042 for n = 10,000.
    assertEquals(0.451, filter.mean(0), 0.042);
  }
}
