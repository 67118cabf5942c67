package dev.formiga.control.model.plants.equations;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomVariablesTest {
  /** One draw moves both variables, so they are not independent. */
  private static final String PLANT =
      """
      horizon: 3
      cost: x*u
      plant:
        type: equations
        state: {x: {range: [0, 2], points: 3}, y: {values: [0, 1]}}
        action: {u: {values: [0, 1]}}
        random: {d: {values: [0, 1, 2], weights: [%s]}}
        next: {x: d, y: d == 2}
      """;

  private static EquationsPlant plant(String weights) {
    return (EquationsPlant) Scenario.parse(PLANT.formatted(weights)).plant();
  }

  private static double[] row(Kernel kernel, int state, int action) {
    Row row = new Row();
    kernel.row(state, action, row);
    double[] dense = new double[kernel.states()];
    for (int i = 0; i < row.size(); i++) dense[row.index(i)] = row.value(i);
    return dense;
  }

  @Test
  void outcomesAreMixedAfterTheProduct() {
    EquationsPlant plant = plant("1, x + u, t");
    IntFunction<Kernel> kernels = plant.kernels();
    Kernel early = kernels.apply(0);
    Kernel late = kernels.apply(4);
    assertArrayEquals(new double[] {0.25, 0, 0.75, 0, 0, 0}, row(early, 4, 1), 1e-15);
    assertArrayEquals(new double[] {0.125, 0, 0.375, 0, 0, 0.5}, row(late, 4, 1), 1e-15);
    assertTrue(plant.changesWithTime() && plant.addsNoise(0) && plant.dependsOn(1, "u"));
  }

  @Test
  void theTruePlantDrawsOnceForAllVariables() {
    TruePlant truth = new TruePlant(Scenario.parse(PLANT.formatted("1, u, 2")));
    assertArrayEquals(new boolean[] {true, true}, truth.discreteVariables());
    int n = 20_000;
    Points points = new Points(2, n);
    truth.dynamics().move(0, points, new double[] {0}, new Noise(1, 0));
    for (int i = 0; i < n; i++) assertEquals(2 * points.state[1][i], points.state[0][i]);
    // The count is Binomial(n, 2/3), which misses 5σ for under 1 seed in 10⁶.
    assertEquals(n * 2 / 3.0, Arrays.stream(points.state[1]).sum(), 5 * Math.sqrt(n * 2 / 9.0));
  }

  @Test
  void aPointWithNoDrawHasNoNextState() {
    Points points = new Points(2, 1);
    points.state[0][0] = -3;
    new TruePlant(Scenario.parse(PLANT.formatted("1 + x, 0, x")))
        .dynamics()
        .move(0, points, new double[] {0}, new Noise(1, 0));
    assertTrue(Double.isNaN(points.state[1][0]));
  }

  @Test
  void anOutcomeOfWeightZeroMayBeForbidden() {
    String yaml = PLANT.formatted("1, 1, u") + "forbid: y\n";
    assertArrayEquals(
        new double[] {0}, design(yaml).controller().law().meanAction(0, new double[] {0, 0}));
  }

  @Test
  void weightsInCodeAreThoseInExpressions() {
    EquationsPlant coded =
        EquationsPlant.builder()
            .state(Axis.range("x", 0, 2, 3), "d", "0")
            .state(Axis.values("y", 0, 1), "d == 2", "0")
            .action(Axis.values("u", 0, 1))
            .random(
                Axis.values("d", 0, 1, 2),
                List.of("x"),
                (in, count, weights) -> {
                  Arrays.fill(weights[0], 1);
                  System.arraycopy(in[0], 0, weights[2], 0, count);
                })
            .build();
    assertArrayEquals(row(plant("1, 0, x").kernel(0), 5, 0), row(coded.kernel(0), 5, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1, 1 - x, 1; plant.random.d.weights are [1, -1, 1] at x=2",
        "x, 0, 0; are [0, 0, 0] at x=0",
        "1, 1; 3",
        "1, d, 1; \"d\""
      })
  void badWeightsAreRefused(String weights, String message) {
    assertRefused(PLANT.formatted(weights), message);
  }

  @Test
  void aDrawThatNothingUsesIsRefused() {
    assertRefused(
        PLANT.formatted("1, 1, 1").replace("{x: d, y: d == 2}", "{x: x, y: y}"), "no equation");
  }
}
