package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.List;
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
  void aFreeClassAndOneWithFeaturesDeliverInATrialAsTheyDidInRehearsals() {
    String yaml =
        """
        swarm:
          classes:
            carts: {agents: 2, scenario: {%1$s}}
            trucks:
              agents: 2
              scenario:
                {%1$s, controller: {family: exponential, features: [
                  stay, (row - 1)*(east - west), loaded*(east - west),
                  (1 - loaded)*(east - west), (2*loaded - 1)*(south - north)]}}
        objective: {type: traffic}
        horizon: infinite
        simulation: {steps: 2000, runs: 16}
        """
            .formatted(
                """
                plant: {type: grid, rows: ["........", "..####..", "........"], slip: 0.02,
                  state: {loaded: {values: [0, 1]}},
                  next: {loaded: "if(col == 0, 1, if(col == 7, 0, loaded))"}},
                cost: -loaded*(col == 7), safe_action: stay"""
                    .replace("\n", " "));
    Scenario scenario = Scenario.parse(yaml);
    Design design = Synthesizer.synthesize(scenario);
    assertEquals(
        List.of("table", "exponential"),
        design.controller().classes().stream().map(each -> each.law().kind()).toList());
    // A lap takes 18 steps at most, and in one-way lanes the other robots add less than a fifth.
    assertTrue(design.cost() < -1 / (18 * 1.2), "cost " + design.cost());
    // The rehearsals count half as many steps as the trial, so the difference has √3 times the
    // trial's standard error. Five of those are exceeded for under 1 seed in 5,000.
    Figure cost = new Trial(scenario, design, Plan.of(2)).run().figure("cost");
    assertEquals(design.cost(), cost.value(), 5 * Math.sqrt(3) * cost.stderr());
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
