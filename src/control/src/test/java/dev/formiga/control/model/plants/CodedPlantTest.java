package dev.formiga.control.model.plants;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.plants.equations.EquationsBuilder;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.sampling.ReadingSampler;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plant and a sensor in Java must behave as the same ones written in expressions. */
class CodedPlantTest {
  /**
   * The drift reads t, the noise depends on the state, gain never moves, and count is a counter.
   */
  private static final String EQUATIONS =
      """
      plant:
        type: equations
        constants: {k: 0.75}
        state:
          x: {range: [-2, 2], points: 21}
          gain: {range: [0.5, 1], points: 3}
          count: {range: [0, 2], points: 3}
        action:
          u: {range: [-1, 1], points: 3}
        next:
          x: {mean: k * x + gain * u + t / 16, std: 0.25 + x * x / 32}
          gain: {mean: gain}
          count: {mean: count + 1}
      """;

  private static EquationsPlant coded() {
    return EquationsPlant.builder()
        .constant("k", 0.75)
        .state(
            Axis.range("x", -2, 2, 21),
            List.of("x", "gain", "u", "k", "t"),
            (in, count, mean, std) -> {
              for (int i = 0; i < count; i++) {
                mean[i] = in[3][i] * in[0][i] + in[1][i] * in[2][i] + in[4][i] / 16;
                std[i] = 0.25 + in[0][i] * in[0][i] / 32;
              }
            })
        .state(
            Axis.range("gain", 0.5, 1, 3),
            List.of("gain"),
            (in, count, mean, std) -> System.arraycopy(in[0], 0, mean, 0, count))
        .state(
            Axis.range("count", 0, 2, 3),
            List.of("count"),
            (in, count, mean, std) -> Columns.affine(1, in[0], 1, mean, count))
        .action(Axis.range("u", -1, 1, 3))
        .build();
  }

  private static ScenarioBuilder goal(Plant plant) {
    return Scenario.builder(plant)
        .horizon(4)
        .idealState(ideal -> ideal.normal("x", 0.5, 0.5))
        .initial(start -> start.normal("x", -1, 0.25));
  }

  private static Plant written() {
    return Scenario.parse(EQUATIONS).plant();
  }

  private static Sensors.Custom codedSensor(Plant plant) {
    return Sensors.normal(
        plant,
        "y",
        List.of("x", "t"),
        (in, count, mean, std) -> {
          for (int i = 0; i < count; i++) {
            mean[i] = 2 * in[0][i] + in[1][i];
            std[i] = 0.5 + in[0][i] * in[0][i];
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void designsTheSameLawAloneAndOnASharedPlant(int agents) {
    Design expected =
        new Synthesizer(goal(written()).sharedPlant(agents).build()).solve(Progress.NONE);
    Design actual = new Synthesizer(goal(coded()).sharedPlant(agents).build()).solve(Progress.NONE);
    // Both evaluate the same floating-point operations, so the results are equal to the last bit.
    assertEquals(expected.solution().cost(), actual.solution().cost());
    FiniteLaw a = (FiniteLaw) expected.controller().law();
    FiniteLaw b = (FiniteLaw) actual.controller().law();
    double[] wanted = new double[3];
    double[] got = new double[3];
    for (int x = 0; x < a.states().size(); x++) {
      a.sampler().probabilities(1, a.states().point(x), wanted);
      b.sampler().probabilities(1, a.states().point(x), got);
      assertArrayEquals(wanted, got);
    }
  }

  @Test
  void drawsTheSamePathsWithVariedConstantsAndOwnActions() {
    assertArrayEquals(paths(written()), paths(coded()));
  }

  private static double[][] paths(Plant plant) {
    TruePlant truth = new TruePlant(goal(plant).build(), List.of("k"));
    assertArrayEquals(new boolean[] {false, false, true}, truth.discreteVariables());
    Points points = new Points(3, 1, 100);
    Noise noise = new Noise(1, 0);
    truth.start().draw(points, noise);
    Arrays.setAll(points.constants[0], i -> i / 100.0);
    double[][] actions = {IntStream.range(0, 100).mapToDouble(i -> i % 3 - 1).toArray()};
    Dynamics dynamics = truth.dynamics();
    dynamics.move(0, points, new double[] {0.5}, noise);
    dynamics.move(1, points, actions, noise);
    return points.state;
  }

  @Test
  void filtersToTheSameBelief() {
    Plant plant = coded();
    Filter actual = Filters.of(goal(plant).sensor(codedSensor(plant)).build());
    Filter expected = Filters.of(goal(written()).sensor("y", "2 * x + t", "0.5 + x * x").build());
    for (int t = 0; t < 30; t++) {
      double reading = t == 3 ? Double.NaN : t + Math.sin(t);
      Input action = Input.known(t % 2 - 1);
      assertEquals(expected.next(action, reading), actual.next(action, reading));
      // The particles are the same, and the two log densities differ by rounding alone.
      for (int v = 0; v < 3; v++) assertEquals(expected.mean(v), actual.mean(v), 1e-9);
    }
    assertEquals(expected.logLikelihood(), actual.logLikelihood(), 1e-9);
  }

  @Test
  void findsWhichVariablesHaveNoNoise() {
    Plant plant = coded();
    for (int v = 0; v < 3; v++) {
      assertEquals(v == 0, plant.addsNoise(v));
      assertEquals(v == 1, plant.keepsMean(v));
    }
  }

  @Test
  void drawsTheSameReading() {
    Plant plant = coded();
    double[] state = {0.5, 1, 0};
    double[] reading = new double[1];
    new ReadingSampler(plant, new Sensors(List.of(codedSensor(plant))))
        .draw(2, state, reading, new Noise(3, 0));
    assertEquals(3 + 0.75 * new Noise(3, 0).nextGaussian(), reading[0]);
  }

  @Test
  void refusesAnUnknownInputAndAnUnwrittenMean() {
    Axis axis = Axis.range("level", 0, 1, 3);
    NormalFunction idle = (in, count, mean, std) -> {};
    EquationsBuilder misspelt = EquationsPlant.builder().state(axis, List.of("levl"), idle);
    String unknown = assertThrows(InputException.class, misspelt::build).getMessage();
    assertTrue(unknown.contains("\"levl\" in plant.next.level"), unknown);
    EquationsPlant plant = EquationsPlant.builder().state(axis, List.of("level"), idle).build();
    String undefined = assertThrows(InputException.class, () -> plant.kernel(0)).getMessage();
    assertTrue(undefined.contains("at level=0"), undefined);
  }
}
