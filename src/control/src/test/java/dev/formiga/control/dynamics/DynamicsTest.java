package dev.formiga.control.dynamics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.sampling.ReadingSampler;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DynamicsTest {
  private static final int N = 100_000;

  private final Noise noise = new Noise(3, 0);

  /**
   * A share of N draws has variance p(1 − p)/N; a correct draw misses 5σ for under 1 seed in 10⁶.
   */
  private static void assertShare(double p, double[] draws, DoublePredicate event) {
    assertEquals(
        p, Arrays.stream(draws).filter(event).count() / (double) N, 5 * Math.sqrt(p * (1 - p) / N));
  }

  private Points start(Scenario scenario) {
    Points points = new Points(scenario.plant().states().dimension(), N);
    new TruePlant(scenario).start().draw(points, noise);
    return points;
  }

  private double[] startOnThreePoints(String initial) {
    return start(
            Scenario.parse(
                "plant: {type: equations, state: {x: {range: [0, 2], points: 3}}, next: {x: {mean: x}}}\ninitial: "
                    + initial))
        .state[0];
  }

  @Test
  void equationsReadTheOldStateOwnActionsAndOwnConstants() {
    Scenario scenario =
        Scenario.parse(
            """
        plant:
          type: equations
          constants: {k: 1, c: 10}
          state: {x: {range: [0, 1], points: 2}, y: {range: [0, 1], points: 2}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: y}, y: {mean: k*x + c*u + t}}
        simulation: {vary: {k: 0.5}}
        """);
    Dynamics dynamics = new TruePlant(scenario, List.of("k")).dynamics();
    Points points = new Points(2, 1, 2);
    points.set(0, new double[] {1, 2});
    points.set(1, new double[] {3, 4});
    points.constants[0] = new double[] {2, 3};
    dynamics.move(100, points, new double[][] {{0, 1}}, noise);
    assertArrayEquals(new double[][] {{2, 4}, {102, 119}}, points.state);
    dynamics.move(0, points, new double[] {0.5}, noise);
    assertArrayEquals(new double[][] {{102, 119}, {9, 17}}, points.state);
  }

  @Test
  void aLinearPlantHasItsMeanAndCorrelatedNoise() {
    Scenario scenario =
        Scenario.parse(
            "plant: {type: linear, A: [[1, 2], [0, 1]], B: [[0], [3]], noise: [[1, 0.5], [0.5, 1]]}\ninitial: {mean: [1, 1], covariance: [[0, 0], [0, 0]]}");
    Points points = start(scenario);
    new TruePlant(scenario).dynamics().move(0, points, new double[] {2}, noise);
    // The chance that both lie above their means is 1/4 + asin(ρ)/2π.
    assertShare(
        1 / 3.0,
        IntStream.range(0, N)
            .mapToDouble(i -> Math.min(points.state[0][i] - 3, points.state[1][i] - 7))
            .toArray(),
        d -> d > 0);
  }

  @Test
  void aChainMovesByItsRow() {
    Scenario scenario =
        Scenario.parse(
            "plant: {type: markov, states: 3, transitions: [[0, 0.3, 0.7], [1, 0, 0], [1, 0, 0]]}\ninitial: [1, 0, 0]");
    Points points = start(scenario);
    new TruePlant(scenario).dynamics().move(0, points, new double[0], noise);
    assertShare(0, points.state[0], x -> x == 0);
    assertShare(0.7, points.state[0], x -> x == 2);
  }

  @Test
  void aChainWithLongRowsDoesToo() {
    String row = "[" + "0, 0.02, ".repeat(49) + "0, 0.02]";
    Scenario scenario =
        Scenario.parse(
            "plant: {type: markov, states: 100, transitions: ["
                + String.join(",", Collections.nCopies(100, row))
                + "]}");
    Points points = start(scenario);
    new TruePlant(scenario).dynamics().move(0, points, new double[0], noise);
    assertShare(1, points.state[0], x -> x % 2 == 1);
    assertShare(0.3, points.state[0], x -> x > 70);
  }

  @Test
  void aPlainNormalStartIgnoresTheGrid() {
    assertShare(0.158655, startOnThreePoints("{normal: {x: {mean: 1, std: 3}}}"), x -> x < -2);
  }

  @Test
  void expressionsHoldBetweenGridPoints() {
    double[] x = startOnThreePoints("{cost: x, forbid: x > 1.3}");
    assertShare(0, x, value -> value > 1.3 || value < 0);
    assertShare((1 - Math.exp(-0.4)) / (1 - Math.exp(-1.3)), x, value -> value < 0.4);
    assertShare(1, startOnThreePoints("{forbid: abs(x - 1) > 0}"), value -> value == 1);
  }

  @Test
  void listedWeightsSpreadWithinTheirCells() {
    double[] x = startOnThreePoints("[1, 3, 0]");
    assertShare(0, x, value -> value < 0 || value > 1.5);
    assertShare(0.25 + 0.75 / 4, x, value -> value < 0.75);
  }

  @Test
  void listedValuesStayOnThem() {
    Points points =
        start(
            Scenario.parse(
                """
        plant:
          type: equations
          state: {on: {values: [0, 1]}, x: {range: [0, 1], points: 2}}
          next: {on: {mean: on}, x: {mean: x}}
        initial: {normal: {on: {mean: 1, std: 1}}}
        """));
    assertTrue(Arrays.stream(points.state[0]).allMatch(on -> on == 0 || on == 1));
    assertShare(1 / (1 + Math.exp(-0.5)), points.state[0], on -> on == 1);
    assertShare(0.1, points.state[1], x -> x < 0.1);
  }

  @Test
  void readingsFollowTheirSensors() {
    Scenario scenario =
        Scenario.parse(
            """
        plant: {type: markov, states: 2, transitions: [[1, 0], [0, 1]]}
        sensor:
          cauchy: {mean: state + t, std: 2, student: 1}
          lamp: {table: [[1, 0], [0.2, 0.8]]}
        """);
    ReadingSampler readings =
        new ReadingSampler(scenario.plant(), scenario.sensors().orElseThrow());
    double[][] drawn = new double[N][2];
    for (double[] reading : drawn) readings.draw(4, new double[] {1}, reading, noise);
    assertShare(
        0.25, Arrays.stream(drawn).mapToDouble(reading -> reading[0]).toArray(), y -> y > 7);
    assertShare(
        0.8, Arrays.stream(drawn).mapToDouble(reading -> reading[1]).toArray(), y -> y == 1);
  }

  @Test
  void aSensorReadsWithItsPlantsOwnConstants() {
    Scenario scenario =
        Scenario.parse(
            """
            plant:
              {type: equations, constants: {gain: 1}, state: {x: {range: [0, 9], points: 2}}, next: {x: x}}
            sensor: {y: {mean: gain*x + t, std: 1e-9}}
            """);
    double[] reading = new double[1];
    new ReadingSampler(scenario.plant(), scenario.sensors().orElseThrow(), List.of("gain"))
        .draw(1, new double[] {2}, new double[] {3}, reading, new Noise(1, 0));
    assertEquals(7, reading[0], 1e-6);
  }
}
