package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import org.junit.jupiter.api.Test;

/** Trials of laws that were designed for traffic beside other terms. */
class TrafficTermsTest {
  private static final String ROBOT =
      """
      {agents: %d, scenario: {
        plant: {type: grid, rows: ["....", "...."], zones: {people: col == 3}},
        cost: %s, outputs: {near: people}, safe_action: stay}}"""
          .replace("\n", "");

  @Test
  void twoClassesKeepALimitWithItsRiskInATrial() {
    // Both would like to stay in the zone, which has room for two.
    String yaml =
        """
        swarm: {classes: {carts: %s, trucks: %s}}
        objective:
          - {type: traffic}
          - {type: limit, name: crowd, output: near, total: true, max: 1, risk: 0.1}
        horizon: infinite
        simulation: {steps: 100, runs: 300}
        """
            .formatted(ROBOT.formatted(1, "-3*col"), ROBOT.formatted(1, "-col"));
    Scenario scenario = Scenario.parse(yaml);
    Design design = Synthesizer.synthesize(scenario);
    Outcome outcome = new Trial(scenario, design, Plan.of(5)).run();
    RequirementResult crowd = outcome.requirements().get(0);
    assertEquals("crowd", crowd.name());
    assertTrue(crowd.met() && crowd.isShown(), crowd.toString());
    // With both robots just outside the zone, the cost would be −4.
    assertTrue(outcome.figure("cost").value() < -4, outcome.figure("cost").toString());
    assertTrue(design.solution().notes().stream().anyMatch(note -> note.contains("no feedback")));
  }

  @Test
  void aTrialChargesNoEffortWhenIdealStateIsTheTarget() {
    String yaml =
        """
        plant: {type: grid, rows: ["..."]}
        swarm: {agents: 1}
        ideal: {state: [1, 1, 1]}
        cost: -1000*col
        effort: 100
        objective: [{type: density}, {type: traffic}]
        horizon: infinite
        simulation: {steps: 100, runs: 2}
        """;
    // The robot stays in the last cell, so its shares diverge by ln 3. That would take an effort
    // of 100·ln(5/4) = 22.
    Outcome outcome = TestScenarios.run(yaml, Plan.of(1));
    assertEquals(-2000 + Math.log(3), outcome.figure("cost").value(), 1e-6);
    assertEquals(2.0 / 3, outcome.figure("total_variation").value(), 1e-9);
  }
}
