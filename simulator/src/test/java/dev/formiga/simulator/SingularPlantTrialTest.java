package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
}
