package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One tilt steers classes with a finite set of states and classes with continuous ones. */
class MixedFeedbackTest {
  private static final int AGENTS = 4000;
  private static final int STEPS = 60;
  private static final int SETTLED = 30;

  /** Both classes change slowly, and every real switch draws 0.2 more than its model. */
  private static final String FLEET =
      """
      horizon: %s
      swarm:
        classes:
          dials:
            agents: 2000
            scenario:
              plant: {type: linear, states: [x], actions: [u], A: [[0.9]], B: [[0.4]], noise: [[0.001]]}
              initial: {mean: [0], covariance: [[0.25]]}
              ideal: {action: {covariance: [[0.25]]}}
              outputs: {power: %s}
          switches:
            agents: 2000
            scenario:
              plant:
                type: equations
                constants: {idle: 1000}
                state: {lit: {values: [0, 1]}}
                action: {turn: {values: [0, 1]}}
                next: {lit: turn}
              ideal: {action: {cost: 2*(turn != lit)}}
              outputs: {power: idle + lit}
      objective: {type: track, output: power, reference: 500.25, weight: 100}
      simulation: {steps: 60, truth: {idle: 1000.2}, feedback: %s}
      """;

  private static double settledMean(String horizon, String ofDials, boolean feedback) {
    String yaml = FLEET.formatted(horizon.replace(" and ", "\nthen: "), ofDials, feedback);
    double[] totals = TestScenarios.means(TestScenarios.run(yaml, Plan.of(1).withRuns(1)), "power");
    return Arrays.stream(totals, SETTLED, STEPS).average().orElseThrow() / AGENTS;
  }

  @ParameterizedTest
  @CsvSource({"60, x", "60, 0*x", "infinite, x", "4 and repeat, x"})
  void feedbackRemovesAnErrorOfTheModel(String horizon, String ofDials) {
    // An agent's output has a variance of at most 1/4. This is five stds of one step's mean.
    double tolerance = 5 * Math.sqrt(0.25 / AGENTS);
    assertEquals(500.35, settledMean(horizon, ofDials, false), tolerance);
    assertEquals(500.25, settledMean(horizon, ofDials, true), tolerance);
  }
}
