package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Figure;
import org.junit.jupiter.api.Test;

class LinearTrialTest {
  private static final String CHANGING =
      """
      signals: {drag: 1 - t/30, goal: sin(t/3)}
      plant: {type: linear, A: [[1, 0.2], [0, drag]], B: [[0.1], [0.3 + t/20]], noise: [[0.01, 0.01], [0.01, 0.01*(1 + t)]]}
      ideal:
        state: {mean: [goal, 0], precision: [[t, 1], [1, 1]]}
        action: {mean: [goal], covariance: 1 + t}
      cost: drag*x2^2
      horizon: 10
      swarm: {agents: 3, coupling: shared}
      """;

  @Test
  void aPlantThatChangesCostsWhatItsDesignSays() {
    Figure cost = cost(CHANGING + "then: repeat\nsimulation: {runs: 2000, steps: 12}");
    assertEquals(designed(CHANGING), cost.predicted(), 1e-9);
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
  }

  @Test
  void thePlantFeelsTheTrueSignals() {
    Figure cost = cost(CHANGING + "simulation: {runs: 2000, truth: {drag: 1.3}}");
    assertNotEquals(designed(CHANGING), cost.value(), 10 * cost.stderr());
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
  }

  /** The cost bends within the runs' spread, so only its mean over that spread is what they pay. */
  @Test
  void aSmoothCostIsPaidAsItsDesignSays() {
    String yaml =
        CHANGING.replace("drag*x2^2", "5*sqrt(x2^2 + 0.001) + 20*max(u1 - x1, 0)^2")
            + "final_cost: 9*exp(-x1^2)\nsimulation: {runs: 2000}";
    Figure cost = cost(yaml);
    assertEquals(designed(yaml), cost.predicted(), 1e-9);
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
  }

  private static Figure cost(String yaml) {
    return TestScenarios.run(yaml, Plan.of(1)).figures().get(0);
  }

  private static double designed(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml)).cost();
  }
}
