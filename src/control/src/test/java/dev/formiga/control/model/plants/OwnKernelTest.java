package dev.formiga.control.model.plants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.RealSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plants that the library has never seen, checked against sums over every path. */
class OwnKernelTest {
  private static final int STEPS = 3;
  private static final double[] START = {0.5, 0.3, 0.2};
  private static final double[] IDEAL = {0.1, 0.2, 0.7};

  /** A ring of three states. An action succeeds less often as time passes. */
  private static double probability(int t, int x, int u, int next) {
    double success = 0.9 / (1 + t);
    return next == (x + u) % 3 ? success : (1 - success) / 2;
  }

  private record Ring(Space states, Space actions) implements FinitePlant {
    Ring() {
      this(new NamedSpace("x", List.of("a", "b", "c")), new NamedSpace("u", List.of("stay", "go")));
    }

    @Override
    public boolean changesWithTime() {
      return true;
    }

    @Override
    public Kernel kernel(int t) {
      return Kernel.of(
          3,
          2,
          (x, u, row) -> {
            for (int next = 0; next < 3; next++) row.add(next, probability(t, x, u, next));
          });
    }
  }

  /** Reads the state's index, plus a Laplace error. */
  private static final class Laplace implements Sensors.Custom {
    @Override
    public String name() {
      return "y";
    }

    @Override
    public double draw(int t, double[] state, Noise noise) {
      return state[0] + noise.nextExponential() - noise.nextExponential();
    }

    @Override
    public void weigh(int t, Points points, double value, double[] logWeights) {
      for (int i = 0; i < points.count(); i++)
        logWeights[i] -= Math.abs(value - points.state[0][i]) + Math.log(2);
    }
  }

  private static Scenario ring() {
    return Scenario.builder(new Ring())
        .horizon(STEPS)
        .idealState(ideal -> ideal.weights(IDEAL))
        .initial(start -> start.weights(START))
        .sensor(new Laplace())
        .build();
  }

  /** The least divergence from step t on, by recursion over the tree of all paths. */
  private static double leastCost(int t, int x) {
    if (t == STEPS) return 0;
    double sum = 0;
    for (int u = 0; u < 2; u++) {
      double cost = 0;
      for (int next = 0; next < 3; next++) {
        double p = probability(t, x, u, next);
        cost += p * (Math.log(p / IDEAL[next]) + leastCost(t + 1, next));
      }
      sum += Math.exp(-cost) / 2;
    }
    return -Math.log(sum);
  }

  @Test
  void designsTheLeastDivergenceOverAllPaths() {
    double expected = 0;
    for (int x = 0; x < 3; x++) expected += START[x] * leastCost(0, x);
    // The solver's exponential is accurate to about 1e-12 in each step.
    assertEquals(expected, new Synthesizer(ring()).solve(Progress.NONE).solution().cost(), 1e-10);
  }

  @Test
  void filtersToTheLikelihoodOfAllPaths() {
    double[] readings = {0.2, 1.4, 1.9};
    double total = 0;
    for (int path = 0; path < 27; path++) {
      int[] x = {path % 3, path / 3 % 3, path / 9};
      double weight = START[x[0]] * probability(0, x[0], 1, x[1]) * probability(1, x[1], 1, x[2]);
      for (int t = 0; t < 3; t++) weight *= Math.exp(-Math.abs(readings[t] - x[t])) / 2;
      total += weight;
    }
    Filter exact = Filters.of(ring());
    Filter particles = Filters.of(ring(), FilterOptions.DEFAULT.withParticles(100_000));
    for (double reading : readings) {
      exact.next(Input.known(1), reading);
      particles.next(Input.known(1), reading);
    }
    assertEquals("forward", exact.method());
    assertEquals(Math.log(total), exact.logLikelihood(), 1e-10);
    // A step's weights differ by a factor of at most e², so their relative std is below 1.2. Three
    // steps, with resampling noise of the same size, give a std below 1.2·√(6/N) < 0.01.
    assertEquals(Math.log(total), particles.logLikelihood(), 5 * 0.01);
  }

  @Test
  void drawsFromTheKernelOfEachStep() {
    int n = 10_000;
    Points points = new Points(1, n);
    new TruePlant(ring()).dynamics().move(2, points, new double[] {1}, new Noise(1, 0));
    long moved = Arrays.stream(points.state[0]).filter(x -> x == 1).count();
    // The count is binomial, and misses 5 std for under one seed in a million.
    assertEquals(0.3 * n, (double) moved, 5 * Math.sqrt(n * 0.3 * 0.7));
  }

  @Test
  void sumsRepeatedStatesAndRefusesRowsThatAreNoDistribution() {
    Kernel twice =
        Kernel.of(
            2,
            1,
            (x, u, row) -> {
              row.add(1, 0.5);
              row.add(1, 0.5);
            });
    Row listed = new Row();
    twice.row(0, 0, listed);
    assertEquals(1, listed.size());
    assertEquals(1, listed.value(0));
    assertThrows(InputException.class, () -> Kernel.of(2, 1, (x, u, row) -> row.add(x, 0.9)));
    assertThrows(InputException.class, () -> Kernel.of(2, 1, (x, u, row) -> row.add(x + 1, 1)));
  }

  /** x' = x/2, with no kernel and no linear model. */
  private record Halving(Space states, Space actions) implements Plant, Dynamics {
    @Override
    public Dynamics dynamics(OperatingConditions conditions) {
      return this;
    }

    @Override
    public void move(int t, Points points, double[] action, Noise noise) {
      Columns.affine(0.5, points.state[0], 0, points.state[0], points.count());
    }

    @Override
    public void move(int t, Points points, double[][] own, Noise noise) {
      move(t, points, new double[1], noise);
    }

    @Override
    public Dynamics copy() {
      return this;
    }
  }

  @Test
  void aPlantWithDynamicsAloneIsFilteredButNotDesignedFor() {
    Scenario scenario =
        Scenario.builder(new Halving(new RealSpace(List.of("x")), new RealSpace(List.of("u"))))
            .horizon(2)
            .idealStateIsPlant()
            .idealAction(new double[] {0}, new double[][] {{1}})
            .initial(new double[] {8}, new double[][] {{0}})
            .sensor(new Laplace())
            .build();
    Filter filter = Filters.of(scenario);
    filter.next(Input.known(0), 8);
    filter.next(Input.known(0), 4);
    assertEquals(4, filter.mean(0));
    String refusal =
        assertThrows(InputException.class, () -> new Synthesizer(scenario)).getMessage();
    assertTrue(refusal.contains("neither a kernel nor a linear model"), refusal);
  }
}
