package dev.formiga.control.model.plants.equations;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.Erfc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way to use a kernel must agree with its rows, on plants of random shapes. */
class EliminationTest {
  /** Axes of each kind, whose equations name a random choice of the others. */
  private static EquationsPlant randomPlant(SplittableRandom random) {
    int n = 1 + random.nextInt(5);
    int most = new int[] {0, 300, 70, 12, 7, 5}[n];
    boolean drawn = random.nextInt(3) == 0;
    EquationsBuilder builder =
        EquationsPlant.builder().period(0.5).action(Axis.range("u", -1, 1, 3));
    if (drawn) builder.random(Axis.values("d", -1, 0.3), "1 + u", "1 + t + x0^2");
    for (int v = 0; v < n; v++) {
      int points = 2 + random.nextInt(most - 1);
      Axis axis =
          switch (random.nextInt(4)) {
            case 0 -> Axis.periodic("x" + v, -1, 1, points);
            case 1 -> Axis.values("x" + v, -1, 0.25, 1);
            default -> Axis.range("x" + v, -1, 1, points);
          };
      StringBuilder change =
          new StringBuilder(drawn && (v == 0 || random.nextBoolean()) ? "0.3*d" : "0");
      if (random.nextBoolean()) change.append(" + 0.25*u");
      for (int w = 0; w < n; w++) {
        if (random.nextInt(3) == 0) change.append(" + 0.4*sin(pi*x").append(w).append(')');
      }
      String std = List.of("0", "0.01", "0.04", "0.03*abs(x0)").get(random.nextInt(4));
      switch (random.nextInt(4)) {
        case 0 -> builder.rate(axis, change.toString(), std);
        case 1 -> builder.state(axis, change.toString(), std);
        default -> builder.state(axis, "x" + v + " + " + change, std);
      }
    }
    return builder.build();
  }

  private static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void expectationsMassesAndDrawsFollowTheRows(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    EquationsPlant plant = randomPlant(random);
    Kernel kernel = plant.kernel(1).forManyPasses();
    int states = kernel.states();
    double[] values = random.doubles(states).toArray();
    double[] unbounded = values.clone();
    unbounded[random.nextInt(states)] = Double.POSITIVE_INFINITY;
    double[][] mass = new double[3][states];
    for (double[] column : mass) Arrays.setAll(column, x -> Math.max(0, random.nextDouble() - 0.3));
    double[][] expected = kernel.expect(values);
    double[][] expectedUnbounded = kernel.expect(unbounded);
    double[] arrived = new double[states];
    Kernel.TransitionSampler sampler = kernel.sampler(new Row());
    Row row = new Row();
    for (int x = 0; x < states; x++) {
      for (int u = 0; u < 3; u++) {
        kernel.row(x, u, row);
        assertEquals(row.dot(values), expected[u][x], 1e-13);
        assertEquals(row.dot(unbounded), expectedUnbounded[u][x], 1e-13);
        assertEquals(row.entropy(), kernel.entropy()[u][x], 1e-12);
        int next = sampler.draw(x, u, random);
        double chance = Double.NaN;
        for (int i = 0; i < row.size(); i++) {
          arrived[row.index(i)] += mass[u][x] * row.value(i);
          if (row.index(i) == next) chance = row.value(i);
        }
        assertEquals(chance, sampler.probability(), 1e-14);
      }
    }
    double[] pushed = new double[states];
    kernel.pushForward(mass, pushed);
    assertArrayEquals(arrived, pushed, 1e-9);
    int state = random.nextInt(states);
    plant.row(1, state, new double[] {1}, row);
    assertEquals(row.dot(values), expected[2][state], 1e-9);
  }

  @Test
  void theLossFunctionIsItsFormula() {
    for (double z = 0; z < 8; z += 0.0137) {
      double loss =
          Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) - z * Erfc.value(z / Math.sqrt(2)) / 2;
      assertEquals(loss, NormalLoss.at(z), 1e-12 * loss);
    }
  }
}
