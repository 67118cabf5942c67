package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import org.junit.jupiter.api.Test;

class ObjectiveTermsTest {
  /** Heaters of 2 kW, half of which run under the ideal action. */
  private static final String HEATERS =
      """
      plant:
        type: equations
        constants: {size: 2}
        state: {warm: {values: [0, 1]}}
        action: {heat: {values: [0, 1]}}
        next: {warm: heat}
      outputs: {power: size*heat}
      swarm: {agents: 10000}
      period: 1
      """;

  private static final String TRACK =
      "objective: {type: track, output: power, total: true, weight: 1e-4, reference: baseline + 2000}\n";

  @Test
  void everyEngineChargesEveryTermAsTheDesignDoes() {
    String yaml =
        HEATERS
            + """
            horizon: 5
            objective:
              - {type: track, output: power, reference: 1.6, weight: 4, from: 2}
              - {type: track, output: warm, reference: 0.1, name: cold, weight: 1}
              - {type: density, target: [1, 2]}
              - {type: congestion, per: warm, weight: 1e-4}
              - {type: limit, output: power, max: 13000, total: true, risk: expected}
            simulation: {feedback: false, require: {cold_tracking_rms: 1, limit_excess: 500}}
            """;
    double designed = Synthesizer.synthesize(Scenario.parse(yaml)).cost();
    for (Plan.Engine engine : Plan.Engine.values()) {
      Outcome outcome = run(yaml, Plan.of(1).withModel().withEngine(engine).withRuns(10));
      Figure cost = outcome.figure("cost");
      assertEquals(designed, cost.predicted(), 1e-6);
      // A fleet of 10,000 adds about 10⁻³ to the convex terms by its own scatter.
      assertEquals(designed, cost.value(), 5 * cost.stderr() + 2e-3);
      // The total has a standard deviation of 95 kW about the limit at three steps.
      assertEquals(85, outcome.figure("limit_excess").value(), 5 * 70 / Math.sqrt(10));
      assertTrue(outcome.passed());
    }
  }

  @Test
  void precisionIsTheShareOfTheAskedChangeThatIsMade() {
    String yaml =
        HEATERS + TRACK + "horizon: 200\nsimulation: {feedback: false, truth: {size: 1.9}}";
    // 6,000 heaters give 11,400 kW in place of 12,000. The mean of 200 steps scatters by 7 kW.
    assertEquals(
        1 - 600 / 2000.0, run(yaml, Plan.of(1)).figure("precision").value(), 5 * 7 / 2000.0);
    assertFalse(run(yaml.replace(" + 2000", ""), Plan.of(1)).find("precision").isPresent());
  }

  /** What is left is the scatter of fresh draws, 92 kW, and what feedback adds in chasing it. */
  @Test
  void feedbackCorrectsAnOutputThatNamesTheActionOnEveryHorizon() {
    for (String horizon : new String[] {"400", "5\nthen: repeat", "5\nthen: hold", "infinite"}) {
      String yaml =
          HEATERS + TRACK + "simulation: {steps: 400, truth: {size: 1.9}}\nhorizon: " + horizon;
      double rms = run(yaml, Plan.of(1)).figure("tracking_rms").value();
      assertTrue(rms < 600 / 3.0, horizon + ": " + rms);
    }
  }
}
