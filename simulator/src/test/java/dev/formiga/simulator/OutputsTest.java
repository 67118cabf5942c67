package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.run;
import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Costs, outputs and the requirements on them, in every engine. */
class OutputsTest {
  /** Every agent must run at steps 0 and 1 and rest at step 2, so x goes 0, 1, 2, 2. */
  private static final String FORCED =
      """
      plant:
        type: equations
        constants: {kw: 3}
        state: {x: {values: [0, 1, 2, 3]}}
        action: {run: {values: [0, 1]}}
        next: {x: "min(x + run, 3)"}
      initial: [1, 0, 0, 0]
      horizon: 3
      cost: kw*run
      final_cost: 10*x + t
      forbid: run != (t < 2)
      safe_action: {run: 0}
      outputs: {power: kw*run*(1 + x), stored: x + t}
      """;

  /** A fair coin is tossed at each of two steps. */
  private static final String COIN =
      """
      plant:
        type: markov
        states: [tails, heads]
        actions: [toss]
        transitions: {toss: [[0.5, 0.5], [0.5, 0.5]]}
      initial: [1, 0]
      horizon: 2
      final_cost: 4*state
      outputs: {up: state}
      """;

  private static final Plan PLAN = Plan.of(1).withRuns(5);

  @ParameterizedTest
  @CsvSource({
    "1, false, AGENTS, false, ''",
    "7, false, AGENTS, false, ''",
    "3000, false, AGENTS, true, ''",
    "200000, false, COUNTS, true, ''",
    "7, false, AUTO, false, 'simulation: {faults: {repeat: 0.5}}'",
    "7, true, AGENTS, false, ''",
    "7, true, COUNTS, true, ''"
  })
  void everyEngineGivesTheSameTotalsAndCost(
      int agents, boolean shared, Plan.Engine engine, boolean onModel, String faults) {
    Outcome outcome =
        run(
            FORCED + swarm(agents, shared) + faults,
            (onModel ? PLAN.withModel() : PLAN).withEngine(engine));
    assertTrue(outcome.passed());
    assertFigure(6 + 23 + 3 * Math.log(2), outcome.figure("cost"));
    assertFigure(3.0 * agents, outcome.figure("power_mean"));
    assertFigure(0, outcome.figure("power_last"));
    assertEquals(6.0 * agents, outcome.figure("power_peak").value());
    assertFigure(11.0 / 3 * agents, outcome.figure("stored_mean"));
    assertFigure(5.0 * agents, outcome.figure("stored_last"));
    assertArrayEquals(
        new double[] {3.0 * agents, 6.0 * agents, 0, Double.NaN},
        TestScenarios.means(outcome, "power"));
  }

  private static void assertFigure(double expected, Figure figure) {
    assertEquals(expected, figure.value(), 1e-9 * (1 + expected), figure.name());
    assertEquals(expected, figure.predicted(), 1e-9 * (1 + expected), figure.name());
  }

  @Test
  void aFinalCostHasItsSpreadUnderCounts() {
    Figure cost = run(COIN + swarm(10_000, false), Plan.of(1)).figure("cost");
    // A path costs 0 or 4 with equal chances, so the mean of 10,000 has a standard error of 0.02.
    assertEquals(2, cost.value(), 5 * 0.02);
    assertEquals(0.02, cost.stderr(), 1e-4);
  }

  @Test
  void outputsAndCostsFeelTheTrueConstants() {
    Outcome outcome = run(FORCED + "simulation: {truth: {kw: 4}}", PLAN);
    assertEquals(4, outcome.figure("power_mean").value(), 1e-12);
    assertEquals(8 + 23 + 3 * Math.log(2), outcome.figure("cost").value(), 1e-9);
    Figure varied =
        run(FORCED + "simulation: {vary: {kw: 0.5}}", PLAN.withRuns(400)).figure("power_mean");
    // The constant is uniform on 3 ± 1.5. Its sample deviation has a relative error of about 2.2%.
    double stderr = 1.5 / Math.sqrt(3 * 400);
    assertEquals(stderr, varied.stderr(), 5 * 0.022 * stderr);
  }

  @ParameterizedTest
  @CsvSource({"1, false, AGENTS", "50, false, COUNTS", "50, true, COUNTS"})
  void aBrokenForbidIsANoGoAtAnInfiniteCost(int agents, boolean shared, Plan.Engine engine) {
    String fleet = FORCED + swarm(agents, shared);
    var controller = Synthesizer.synthesize(Scenario.parse(fleet)).controller();
    for (String condition : new String[] {"x == 2", "run and x == 1"}) {
      Scenario stricter = Scenario.parse(fleet.replace("run != (t < 2)", condition));
      Outcome outcome = new Trial(stricter, controller, PLAN.withEngine(engine).withModel()).run();
      assertEquals(Conclusion.NO_GO, outcome.conclusion());
      assertEquals(condition.contains("run") ? 1 : 2, outcome.requirements().get(0).step());
      assertEquals(Double.POSITIVE_INFINITY, outcome.figure("cost").value());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          power > 6                 | -1
          power > 5                 | 1
          power == 3 and t == 0     | 0
          stored < 1                | -1
          stored == 5 and t == 3    | 3
          power > 6 or stored == 5  | 3
          """)
  void aConditionOnTotalsIsCheckedWhereTheyExist(String condition, int step) {
    Outcome outcome =
        run(FORCED + "simulation: {require: {fleet_never: {bad: " + condition + "}}}", PLAN);
    assertEquals(step, outcome.requirements().get(0).step());
    assertEquals(step < 0, outcome.passed());
  }

  @Test
  void aRiskIsAGoOnlyOnceItsBoundIsWithinIt() {
    String risky = COIN + "simulation: {require: {%s: {heads: {when: %s, risk: %s}}}}";
    Plan many = Plan.of(1).withRuns(2000);
    Outcome go = run(risky.formatted("never", "state == heads", 0.8), many);
    assertEquals(Conclusion.GO, go.conclusion());
    RequirementResult result = go.requirements().get(0);
    // Three runs in four show heads, which 2,000 runs measure with a standard error of 0.0097.
    assertEquals(0.75, result.value(), 5 * 0.0097);
    assertEquals(
        Conclusion.NO_GO, run(risky.formatted("fleet_never", "up > 0", 0.7), many).conclusion());
    assertEquals(
        Conclusion.TOO_FEW_RUNS,
        run(risky.formatted("fleet_never", "up > 0", result.value()), many).conclusion());
  }

  @Test
  void aMinimumIsJudgedByTheLowerBound() {
    String limited = COIN + "simulation: {runs: 400, require: {up_mean: %s}}";
    Outcome wide = run(limited.formatted("{min: 0.4, max: 0.7}"), Plan.of(1));
    assertEquals(Conclusion.GO, wide.conclusion());
    double value = wide.figure("up_mean").value();
    assertTrue(wide.requirements().get(0).bound() < value);
    assertFalse(run(limited.formatted("{min: " + (value - 1e-3) + "}"), Plan.of(1)).passed());
  }

  @Test
  void anEndlessRunCountsItsSecondHalf() {
    String counter =
        """
        plant: {type: equations, state: {n: {range: [0, 20], points: 21}}, action: {u: {values: [0, 1]}}, next: {n: n + 1}}
        initial: {forbid: n > 0}
        horizon: infinite
        cost: u
        outputs: {left: 10 - n, now: 10 - n + 0*u}
        simulation: {steps: 10}
        """;
    Outcome outcome = run(counter, PLAN);
    assertEquals(4, outcome.figure("left_peak").value());
    assertEquals(2, outcome.figure("left_mean").value());
    assertEquals(3, outcome.figure("now_mean").value());
  }

  @Test
  void anOutputThatIsNotANumberFailsAndIsNamed() {
    String rules = "simulation: {require: {stored_peak: 9, fleet_never: {high: stored > 9}}}";
    Outcome outcome = run(FORCED.replace("x + t}", "sqrt(1 - x)}") + rules, PLAN);
    assertTrue(outcome.requirements().stream().noneMatch(RequirementResult::met));
    assertTrue(outcome.notes().toString().contains("outputs.stored was not a finite number"));
  }

  @Test
  void aLinearPlantHasOutputs() {
    Outcome outcome = run(TestScenarios.CART + swarm(20, false) + "outputs: {place: x1}", PLAN);
    assertEquals(
        20 * TestScenarios.means(outcome, "x1")[10], outcome.figure("place_last").value(), 1e-9);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          powr_mean: 1                             | Did you mean "power_mean"
          power_mean: {min: 2, max: 1}             | a min above its max
          power_mean: {}                           | has no limit
          fleet_never: {a: x > 1}                  | names no output
          fleet_never: {a: power > x}              | "x"
          never: {a: {when: x > 1, risk: 5}}       | is not a share below 1
          never: {a: {risk: 0.1}}                  | has no "when"
          """)
  void aBadRequirementIsRefused(String rule, String words) {
    String yaml = FORCED + "simulation: {require: {" + rule + "}}";
    String message =
        String.valueOf(assertThrows(InputException.class, () -> Scenario.parse(yaml)).getMessage());
    assertTrue(message.contains(words) && message.startsWith("scenario.yaml:14"), message);
  }
}
