package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class SingularPlantTrialTest {
  /** One of its two directions has no noise, and the other no weight. */
  @Test
  void aSingularLinearPlantCostsWhatItsDesignSays() {
    Outcome outcome =
        TestScenarios.run(
            """
            plant: {type: linear, A: [[1, 0.2], [0, 0.9]], B: [[0.1], [0.3]], noise: [[0.01, 0.02], [0.02, 0.04]]}
            ideal:
              state: {mean: [1, 0], precision: [[10, 0], [0, 0]]}
              action: {precision: [[0.5]]}
            horizon: 10
            simulation: {runs: 2000}
            """,
            Plan.of(1));
    Figure cost = outcome.figures().get(0);
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
    assertEquals(
        List.of("cost", "x1_rms"), outcome.figures().stream().map(Figure::name).limit(2).toList());
    assertTrue(outcome.figures().stream().noneMatch(figure -> figure.name().equals("x2_rms")));
  }

  @Test
  void aLinearPlantPaysItsCostsOnTheMeanAction() {
    String yaml =
        """
        plant: {type: linear, A: [[1, 0.2], [0, 0.9]], B: [[0.1], [0.3]], noise: [[0.01, 0.02], [0.02, 0.04]]}
        signals: {goal: sin(t/3)}
        ideal: {action: {covariance: [[1]]}}
        cost: 5*(x1 - goal)^2 + 3*(u1 + x2)^2 + u1
        final_cost: 20*(x1 - goal)^2
        horizon: 10
        swarm: {agents: 3, coupling: shared}
        simulation: {runs: 2000}
        """;
    Figure cost = TestScenarios.run(yaml, Plan.of(1)).figures().get(0);
    assertEquals(Synthesizer.synthesize(Scenario.parse(yaml)).cost(), cost.predicted(), 1e-9);
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
  }
}
