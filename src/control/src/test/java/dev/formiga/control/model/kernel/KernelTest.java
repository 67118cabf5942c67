package dev.formiga.control.model.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

public class KernelTest {
  public static Kernel kernel(String yaml) {
    return ((FinitePlant) Scenario.parse(yaml).plant()).kernel(0);
  }

  public static double[] dense(Kernel kernel, int state, int action) {
    Row row = new Row();
    kernel.row(state, action, row);
    double[] dense = new double[kernel.states()];
    for (int i = 0; i < row.size(); i++) dense[row.index(i)] = row.value(i);
    return dense;
  }

  static Stream<String> plants() {
    return Stream.of(
        Chains.plant(Chains.random(new SplittableRandom(1), 19, 3, 0.1)),
        Chains.plant(Chains.random(new SplittableRandom(2), 19, 3, 0.9)),
        "plant: {type: grid, rows: ['..#.', '.#..', '....'], slip: 0.9}",
        "plant: {type: grid, rows: ['..#.', '.#..', '....']}",
        "plant: {type: boolean, rules: {a: {b & !u: 0.3, c: 0.7}, b: a | v, c: {'!c': 0.5, a: 0.2, '1': 0.3}, d: d, e: '!d', f: e & u}, inputs: [u, v], flip: 0.05}",
        "plant: {type: boolean, rules: {a: {b & !u: 0.3, a: 0.7}, b: '!a'}, inputs: [u]}",
        "plant: {type: equations, state: {x: {range: [-2, 2], points: 90}}, action: {u: {range: [-3, 3], points: 70}}, next: {x: {mean: sin(x) + u, std: 0.2}}}",
        "plant: {type: equations, state: {x: {range: [-1, 1], points: 9}, k: {values: [3]}, y: {values: [0, 0.1, 1]}}, action: {u: {values: [1, -1]}}, next: {x: {mean: x*y, std: 0.1 + y}, k: {mean: 0}, y: {mean: 0.3*u + y}}}");
  }

  /** Each plant's fast way must agree with its plain list of next states. */
  @ParameterizedTest
  @MethodSource("plants")
  void expectationsPushesAndEntropiesAgreeWithTheRows(String plant) {
    Kernel kernel = kernel(plant);
    SplittableRandom random = new SplittableRandom(3);
    double[] values = random.doubles(kernel.states(), -5, 5).toArray();
    double[] forbidding = values.clone();
    forbidding[1] = Double.POSITIVE_INFINITY;
    double[][] expected = kernel.expect(values);
    double[][] risky = kernel.expect(forbidding);
    double[][] mass = new double[kernel.actions()][kernel.states()];
    double[] arrivals = new double[kernel.states()];
    Row row = new Row();
    for (int u = 0; u < kernel.actions(); u++) {
      for (int x = 0; x < kernel.states(); x++) {
        kernel.row(x, u, row);
        assertEquals(1, Arrays.stream(dense(kernel, x, u)).sum(), 1e-12);
        assertEquals(row.dot(values), expected[u][x], 2e-8); // MeanInterpolation's own bound
        assertEquals(row.dot(forbidding), risky[u][x], 1e-9);
        assertEquals(row.entropy(), kernel.entropy()[u][x], 1e-9);
        mass[u][x] = random.nextDouble();
        for (int i = 0; i < row.size(); i++) arrivals[row.index(i)] += mass[u][x] * row.value(i);
      }
    }
    double[] pushed = new double[kernel.states()];
    kernel.pushForward(mass, pushed);
    assertArrayEquals(arrivals, pushed, 1e-9);
  }

  @Test
  void aNormalIsClampedAndSplitAsQuadratureSays() {
    double[] points = {0, 0.5, 2, 2.25, 4};
    Kernel kernel =
        kernel(
            "plant: {type: equations, state: {x: {values: [0, 0.5, 2, 2.25, 4]}}, next: {x: {mean: 0.7, std: 0.9}}}");
    double[] expected = new double[points.length];
    double step = 1e-4;
    for (int k = 0; k < 160_000; k++) {
      double z = -8 + (k + 0.5) * step;
      double x = Math.max(0, Math.min(4, 0.7 + 0.9 * z));
      int i = 0;
      while (points[i + 1] < x) i++;
      double share = (x - points[i]) / (points[i + 1] - points[i]);
      double chance = Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) * step;
      expected[i] += chance * (1 - share);
      expected[i + 1] += chance * share;
    }
    assertArrayEquals(expected, dense(kernel, 0, 0), 1e-8); // the midpoint rule errs by about step²
  }

  @Test
  void tailsPastEightStdAndRoundingReachNothing() {
    double[] noisy =
        dense(
            kernel(
                "plant: {type: equations, state: {x: {range: [0, 10], points: 101}}, next: {x: {mean: 5.05, std: 0.1}}}"),
            0,
            0);
    assertTrue(noisy[57] > 0 && noisy[44] > 0);
    assertEquals(0, noisy[60] + noisy[41]);
    Kernel exact =
        kernel(
            "plant: {type: equations, state: {x: {range: [0, 1], points: 11}}, next: {x: {mean: x + 0.1}}}");
    for (int x = 0; x < 10; x++) assertEquals(1, dense(exact, x, 0)[x + 1]);
  }

  @Test
  void aBlockedMoveStays() {
    // From the corner, east is free; north, west and south (a wall) stay.
    assertArrayEquals(
        new double[] {0.95, 0.05, 0},
        dense(kernel("plant: {type: grid, rows: ['..', '#.'], slip: 0.2}"), 0, 3),
        1e-15);
  }
}
