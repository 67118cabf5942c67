package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class ExactFiltersTest {
  private static final String CART =
      """
      plant: {type: linear, A: [[1, 0.5], [-0.2, 0.9]], B: [[0], [2]], noise: [[0.04, 0], [0, 0.09]]}
      initial: {mean: [1, -1], covariance: [[1, 0], [0, 4]]}
      """;

  @Test
  void theForwardFilterSumsOverAllPaths() {
    double[] last = new double[3];
    for (int path = 0; path < 6561; path++) {
      double p = 1;
      int x = -1;
      for (int t = 0, rest = path; t < 8; t++, rest /= 3) {
        p *= t == 0 ? Models.START[rest % 3] : Models.MOVES[x][rest % 3];
        x = rest % 3;
        if (!Double.isNaN(Models.SEEN[t])) p *= Models.LAMP[x][(int) Models.SEEN[t]];
      }
      last[x] += p;
    }
    double total = last[0] + last[1] + last[2];
    Filter filter = Models.run(Models.CHAIN, FilterOptions.DEFAULT, Models.SEEN);
    assertEquals("forward", filter.method());
    assertEquals(Math.log(total), filter.logLikelihood(), 1e-10);
    filter.forEachPoint(
        (point, weight) -> assertEquals(last[(int) point[0]] / total, weight, 1e-10));
    assertEquals((last[1] + 2 * last[2]) / total, filter.mean(0), 1e-10);
  }

  /**
   * States and readings are all linear in one standard normal vector: condition on the readings at
   * once.
   */
  @Property(tries = 20, seed = "1")
  void kalmanAgreesWithTheJointNormal(@ForAll long seed) {
    Random random = new Random(seed);
    Filter filter =
        Filters.of(
            Scenario.parse(CART + "sensor: {C: [[1, 0], [1, 2]], noise: [[1, 0.6], [0.6, 1]]}"));
    SimpleMatrix a = new SimpleMatrix(new double[][] {{1, 0.5}, {-0.2, 0.9}});
    SimpleMatrix c = new SimpleMatrix(new double[][] {{1, 0}, {1, 2}});
    SimpleMatrix mean = new SimpleMatrix(new double[] {1, -1});
    SimpleMatrix state = new SimpleMatrix(2, 30);
    List<SimpleMatrix> rows = new ArrayList<>();
    List<Double> errors = new ArrayList<>();
    for (int t = 0; t < 6; t++) {
      double u = random.nextGaussian();
      if (t > 0) mean = a.mult(mean).plus(new SimpleMatrix(new double[] {0, 2 * u}));
      state = a.mult(state);
      state.insertIntoThis(
          0,
          5 * t,
          t == 0
              ? SimpleMatrix.diag(1, 2)
              : new SimpleMatrix(new double[][] {{0.2, 0, 0}, {0, 0.3, 2 * 0.25}}));
      SimpleMatrix seen = c.mult(state);
      seen.insertIntoThis(0, 5 * t + 3, new SimpleMatrix(new double[][] {{1, 0}, {0.6, 0.8}}));
      double[] reading = {Double.NaN, Double.NaN};
      for (int i = 0; i < 2; i++) {
        if (t > 0 && random.nextInt(3) == 0) continue;
        reading[i] = 2 * random.nextGaussian();
        rows.add(seen.getRow(i));
        errors.add(reading[i] - c.mult(mean).get(i));
      }
      filter.next(Input.around(new double[] {u}, new double[] {0.25}), reading);
    }
    SimpleMatrix y = rows.stream().reduce(SimpleMatrix::concatRows).orElseThrow();
    SimpleMatrix e = new SimpleMatrix(errors.stream().mapToDouble(Double::doubleValue).toArray());
    SimpleMatrix s = y.mult(y.transpose());
    SimpleMatrix gain = state.mult(y.transpose()).mult(s.invert());
    assertEquals(
        -0.5
            * (e.dot(s.solve(e)) + Math.log(s.determinant()) + rows.size() * Math.log(2 * Math.PI)),
        filter.logLikelihood(),
        1e-9);
    for (int v = 0; v < 2; v++) {
      double std = Math.sqrt(state.minus(gain.mult(y)).mult(state.transpose()).get(v, v));
      assertEquals(mean.plus(gain.mult(e)).get(v), filter.mean(v), 1e-9);
      assertEquals(std, filter.std(v), 1e-9);
      assertEquals(filter.mean(v) + 1.959963985 * std, filter.quantiles(v, 0.975)[0], 1e-8);
    }
  }

  @Test
  void linearEquationsGetTheSameKalmanFilterAndParticlesApproachIt() {
    Scenario equations =
        Scenario.parse(
            """
        plant:
          type: equations
          state: {x1: {range: [0, 1], points: 2}, x2: {range: [0, 1], points: 2}}
          action: {u: {values: [0, 1]}}
          next: {x1: {mean: x1 + x2/2, std: 0.2}, x2: {mean: -(0.2*x1 - x2*0.9) + 2*u, std: 0.3}}
        sensor: {near: {mean: x1, std: 1}, far: {mean: 2*(x2 + x1/2), std: 3}}
        initial: {normal: {x1: {mean: 1, std: 1}, x2: {mean: -1, std: 2}}}
        """);
    Scenario matrices =
        Scenario.parse(CART + "sensor: {C: [[1, 0], [1, 2]], noise: [[1, 0], [0, 9]]}");
    double[] exact = result(Filters.of(matrices));
    assertArrayEquals(exact, result(Filters.of(equations)), 1e-12);
    // The ESS stays above N/4 and each std below 1, so a figure's error has a std under 0.01.
    assertArrayEquals(exact, result(Filters.of(matrices, Models.particles(100_000))), 0.05);
    assertArrayEquals(exact, result(Filters.of(equations, Models.particles(100_000))), 0.05);
  }

  private static double[] result(Filter filter) {
    Input push = Input.around(new double[] {0.3}, new double[] {0.2});
    filter.next(push, 1.2, Double.NaN);
    filter.next(push, Double.NaN, Double.NaN);
    filter.next(push, 0.5, 1);
    return new double[] {
      filter.logLikelihood(),
      filter.mean(0),
      filter.mean(1),
      filter.std(0),
      filter.quantiles(1, 0.3)[0]
    };
  }

  @Test
  void whatIsNotLinearAndNormalGetsParticles() {
    assertEquals("kalman", Filters.of(Models.WALK).method());
    for (String change :
        List.of(
            "plant.next.level.mean=level*level",
            "plant.next.level.mean=1/level",
            "plant.next.level.mean=abs(level)",
            "plant.next.level.std=level",
            "sensor.flow.student=4",
            "sensor.flow.std=level",
            "sensor.flow.mean=level>1",
            "initial=uniform")) {
      String[] parts = change.split("=", 2);
      assertEquals(
          "particle",
          Filters.of(ScenarioFile.of(Models.WALK).with(parts[0], parts[1]).toScenario()).method(),
          change);
    }
  }

  @Test
  void anUnknownActionMixesTheMoves() {
    Scenario maze =
        Scenario.parse(
            "plant: {type: grid, rows: ['...']}\nsensor: {y: {mean: col, std: 1}}\ninitial: [0, 1, 0]");
    for (FilterOptions options : List.of(FilterOptions.DEFAULT, Models.particles(100_000))) {
      Filter filter = Filters.of(maze, options);
      filter.next(Double.NaN);
      filter.next(
          Input.drawn(maze.plant().actions(), new double[] {0, 0, 0.75, 0, 0.25}, 1), Double.NaN);
      assertEquals(
          1.5, filter.mean(1), options.particles() == 0 ? 1e-10 : 5 * Math.sqrt(0.75 / 100_000));
    }
  }

  @Test
  void aSensorWithNoErrorAtSomeStateIsRefused() {
    Scenario chain =
        ScenarioFile.of(Models.CHAIN)
            .with("sensor.y.mean", "state")
            .with("sensor.y.std", "state")
            .toScenario();
    assertThrows(InputException.class, () -> Filters.of(chain).next(0, 1));
  }
}
