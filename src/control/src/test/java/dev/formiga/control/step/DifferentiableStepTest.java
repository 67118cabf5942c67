package dev.formiga.control.step;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DifferentiableStepTest {
  private static final Scenario SCENARIO =
      Scenario.parse(
          """
          period: 200 ms
          signals: {wind: [0.3, -0.2, 0.5]}
          plant:
            type: equations
            constants: {k: 1.5}
            state:
              angle: {range: [-pi, pi], points: 4, periodic: true}
              spin: {range: [-9, 9], points: 3}
              load: {range: [-9, 9], points: 3}
            action: {u: {range: [-1, 1], points: 3}}
            next:
              angle: {rate: spin}
              spin: {rate: u*load - k*sin(angle) + wind*spin^2}
              load: "k*tanh(load) + u*if(t < 3, wind, 0)"
          """);

  private final DifferentiableStep step =
      new DifferentiableStep(SCENARIO.plant().stepEquations().orElseThrow(), List.of("k"), 1)
          .copy();

  @Test
  void theDerivativesAreThoseOfTheMean() {
    Random random = new Random(1);
    double[] jacobian = new double[15];
    double[] above = new double[3];
    double[] below = new double[3];
    for (int trial = 0; trial < 20; trial++) {
      double[] point = random.doubles(6, -2, 2).toArray();
      point[5] = trial % 3;
      step.linearize(point, 2, above, jacobian);
      step.mean(point, 2, below);
      assertArrayEquals(below, above);
      for (int j = 0; j < 5; j++) {
        point[j] += 1e-6;
        step.mean(point, 2, above);
        point[j] -= 2e-6;
        step.mean(point, 2, below);
        point[j] += 1e-6;
        // Rounding leaves about 1e-16/1e-6 of each value in the difference.
        for (int v = 0; v < 3; v++)
          assertEquals((above[v] - below[v]) / 2e-6, jacobian[5 * v + j], 1e-8);
      }
    }
  }

  /** Each variable feels only the next, so the first feels the far blocks by way of the others. */
  @Test
  void theDerivativesOfALongChainReachAcrossBlocks() {
    int n = 2 * ChainTerms.BLOCK + 1;
    StringBuilder states = new StringBuilder();
    StringBuilder starts = new StringBuilder();
    StringBuilder rates = new StringBuilder();
    for (int v = 0; v < n; v++) {
      states.append("x%d: {range: [-9, 9]}, ".formatted(v));
      starts.append("x%d: {mean: 0, std: 0.01}, ".formatted(v));
      rates.append("x%d: {rate: 5*sin(%s)}, ".formatted(v, v + 1 < n ? "x" + (v + 1) : "u"));
    }
    String yaml =
        """
        period: 1
        horizon: 1
        plant: {type: equations, state: {%s}, action: {u: {range: [-1, 1]}}, next: {%s}}
        initial: {normal: {%s}}
        cost: x0^2
        controller: {family: affine}
        """;
    DifferentiableStep chain =
        new DifferentiableStep(
            Scenario.parse(yaml.formatted(states, rates, starts))
                .plant()
                .stepEquations()
                .orElseThrow());
    double[] point = new Random(1).doubles(n + 2, -0.1, 0.1).toArray();
    double[] jacobian = new double[n * (n + 1)];
    double[] above = new double[n];
    double[] below = new double[n];
    chain.linearize(point, 5, above, jacobian);
    for (int j = 0; j <= n; j++) {
      point[j] += 1e-6;
      chain.mean(point, 5, above);
      point[j] -= 2e-6;
      chain.mean(point, 5, below);
      point[j] += 1e-6;
      // Slopes of up to about 30 magnify the rounding of the other test.
      for (int v = 0; v < n; v++)
        assertEquals((above[v] - below[v]) / 2e-6, jacobian[(n + 1) * v + j], 1e-6);
    }
  }

  @Test
  void theChosenSubstepsFollowTheTruePlantAcrossTheSeam() {
    double[] point = {3, 4, 1, 0.5, 1.5, 2};
    double[] next = new double[3];
    step.mean(point, step.substeps(point, 1, DifferentiableStep.ACCURACY), next);
    Points points = new Points(3, 1);
    points.set(0, new double[] {3, 4, 1});
    new TruePlant(SCENARIO).dynamics().move(2, points, new double[] {0.5}, new Noise(0, 0));
    // Each of the two integrations is within 1e-6.
    for (int v = 0; v < 3; v++) assertEquals(points.state[v][0], next[v], 2e-6);
  }
}
