package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.MARKOV;
import static dev.formiga.simulator.TestScenarios.run;
import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Breach;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BreachesTest {
  /** Whatever the agents do, x goes 0, 0.7, 1.4, ... 7 over a grid of the whole numbers to 5. */
  private static String ramp(String ideal) {
    return """
        plant:
          type: equations
          state: {x: {range: [0, 5], points: 6}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: x + 0.7}}
        ideal: {%s}
        initial: {normal: {x: {mean: 0, std: 1e-9}}}
        horizon: 10
        safe_action: {u: 0}
        """
        .formatted(ideal);
  }

  /** Runs the law of one scenario in the world of another. */
  private static Outcome tryIn(String tried, String design, Plan plan) {
    return new Trial(
            Scenario.parse(tried),
            Synthesizer.synthesize(Scenario.parse(design)).controller(),
            plan)
        .run();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        // 5.6 is within a spacing of the allowed 5, and 6.3 and 7 are not.
        "state: {forbid: x > 5} | 3 | 8 | 2",
        "state: {forbid: (x > 1.2)*(x < 1.8)} | 1 | 2 | 0",
        // 1.4 is next to 1 and 4.2 to 5, but 2.1, 2.8 and 3.5 have only forbidden neighbours.
        "state: {forbid: (x > 1.2)*(x < 4.5)} | 5 | 2 | 3",
        "state: {forbid: (x < 0.9)*(t < 2)} | 1 | 1 | 0",
        "state: {forbid: (prev_x > 2)*(x < 3.7)*(t == 4)} | 1 | 4 | 0",
        "state: {mixture: [{weight: 1, forbid: x > 2.5}, {weight: 1, forbid: x < 3.7}]} | 2 | 4 | 0",
        "state: [1, 1, 0, 0, 0, 1] | 4 | 3 | 3",
        // Off the range the agents take their safe action, which step 8 and step 9 forbid.
        "state: uniform, action: {forbid: (x > 5.5)*(1 - u)} | 2 | 8 | 1"
      })
  void breachesAreCountedForEachAgent(String ideal, int count, int step, int deep) {
    for (String fleet : List.of(swarm(3, false), swarm(3, true))) {
      Outcome outcome =
          tryIn(ramp(ideal) + fleet, ramp("state: uniform") + fleet, Plan.of(1).withRuns(6));
      int each = fleet.contains("shared") && !ideal.contains("action") ? 6 : 18;
      Breach breach = outcome.breaches().get(0);
      assertEquals(
          List.of((long) each * count, (long) each * deep, 6, step),
          List.of(breach.count(), breach.deepCount(), breach.runs(), breach.step()));
      assertEquals(deep > 0 ? Conclusion.NO_GO : Conclusion.NONE, outcome.conclusion());
      assertEquals(
          deep == 0, outcome.notes().stream().anyMatch(note -> note.contains("true plant broke")));
    }
  }

  @Test
  void aDeepBreachFailsATrialWhoseRequirementsAreMet() {
    Outcome outcome =
        run(ramp("state: {forbid: x > 5}") + "simulation: {require: {cost: 1e9}}", Plan.of(1));
    assertEquals(
        List.of(true, false), outcome.requirements().stream().map(RequirementResult::met).toList());
    assertEquals(9, outcome.requirements().get(1).step());
    assertFalse(outcome.passed());
  }

  @Test
  void aTrueConstantMovesThePlantButNotWhatIsForbidden() {
    String yaml =
        ramp("state: {forbid: x > 10*rise}")
            .replace("x + 0.7}}", "x + rise}}\n  constants: {rise: 0.5}");
    Outcome outcome = run(yaml + "simulation: {truth: {rise: 0.7}}", Plan.of(1).withRuns(1));
    assertEquals(3, outcome.breaches().get(0).count());
  }

  @Test
  void whatOnlyOnePartOfAMixtureForbidsIsAllowed() {
    String ideal = "state: {mixture: [{weight: 1, forbid: x > 2.5}, {weight: 1, cost: x}]}";
    assertEquals(List.of(), run(ramp(ideal), Plan.of(1).withRuns(5)).breaches());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        // One agent in two starts low, pushes with chance 1/3, and then lands high with chance 0.1.
        "state: plant, action: {forbid: (state == 0)*action} | 0.166667",
        "state: {forbid: (prev_state == 0)*(state == 2)} | 0.0166667",
        // High is reached by a push from low, mid or high, or by waiting there.
        "state: {forbid: state == 2} | 0.166667",
        "state: {weights: {high: 0}, others: 1} | 0.166667"
      })
  void everyEngineCountsTheBreachesOfAnotherScenariosLaw(String ideal, double probability) {
    String given = "state: [1, 3, 6], action: [2, 1]";
    int agents = 200_000;
    String base = MARKOV.replace("horizon: 4", "horizon: 1") + swarm(agents, false);
    for (Plan.Engine engine : List.of(Plan.Engine.AGENTS, Plan.Engine.COUNTS)) {
      Outcome outcome =
          tryIn(
              base.replace(given, ideal),
              base.replace(given, "state: plant, action: [2, 1]"),
              Plan.of(1).withEngine(engine));
      Breach breach = outcome.breaches().get(0);
      // The count is binomial: a correct engine misses 5σ for under 1 seed in 10⁶.
      assertEquals(
          agents * probability,
          (double) breach.count(),
          5 * Math.sqrt(agents * probability * (1 - probability)));
      assertEquals(breach.count(), breach.deepCount());
    }
  }

  @Test
  void aLawKeepsItsOwnForbidsUntilAFaultBreaksThem() {
    String yaml =
        MARKOV.replace("action: [2, 1]", "action: {forbid: (state == 2)*(action == 1)}")
            + swarm(50, false)
            + "safe_action: push\n";
    assertTrue(run(yaml, Plan.of(1)).passed());
    assertFalse(run(yaml + "simulation: {faults: {dead: 0.5}}", Plan.of(1)).passed());
  }
}
