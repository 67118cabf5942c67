package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.CART;
import static dev.formiga.simulator.TestScenarios.GENES;
import static dev.formiga.simulator.TestScenarios.GRID;
import static dev.formiga.simulator.TestScenarios.HEATERS;
import static dev.formiga.simulator.TestScenarios.MARKOV;
import static dev.formiga.simulator.TestScenarios.TANK;
import static dev.formiga.simulator.TestScenarios.run;
import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Cost;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.StateDistribution;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tolerances are 5 standard errors, which a correct engine misses for under 1 seed in 10⁶. */
class EnginesTest {
  private static final Plan MODEL = Plan.of(3).withModel();

  static List<String> finite() {
    return List.of(
        MARKOV,
        GRID,
        GENES,
        TANK,
        MARKOV.replace("horizon: 4", "horizon: 4\nthen: repeat"),
        MARKOV.replace("horizon: 4", "horizon: infinite\nsimulation: {steps: 60}"),
        MARKOV.replace("state: [1, 3, 6]", "state: plant"),
        TANK.replace("kept*level", "kept*level + 0.3*sin(t)"),
        TANK.replace("5 + sin(t/2)", "0.5*prev_level + 2.5"),
        TANK + "controller: {family: exponential, features: [pump, pump*level]}\n",
        TANK.replace("values: [0, 1]", "range: [-1, 2], points: 13")
            + "controller: {family: gaussian, features: [level]}\n");
  }

  /** Counts that are split once, counts that are split twice, and single agents. */
  private static List<Outcome> byEveryEngine(String yaml, Controller controller) {
    Trial few =
        new Trial(
            Scenario.parse(yaml + swarm(20_000, false)),
            controller,
            MODEL.withEngine(Plan.Engine.AGENTS));
    return List.of(
        new Trial(Scenario.parse(yaml + swarm(1_000_000_000, false)), controller, MODEL).run(),
        new Trial(Scenario.parse(yaml + swarm(20_000, false)), controller, MODEL).run(),
        few.run());
  }

  private static void assertCost(double exact, Outcome outcome) {
    Figure cost = outcome.figure("cost");
    // A table rounds each chance to 2⁻³⁰, and a design stops within 1e-6.
    assertEquals(exact, cost.predicted(), 1e-5 * (1 + exact));
    assertEquals(exact, cost.value(), 5 * cost.stderr() + 1e-5, outcome.setup().toString());
    assertTrue(cost.stderr() < 0.05 * (1 + exact));
  }

  private static void assertMarginals(Outcome outcome, double plants) {
    for (StateDistribution distribution : outcome.distributions()) {
      double[][] predicted = Objects.requireNonNull(distribution.predicted());
      for (int k = 0; k < predicted.length; k++) {
        for (int x = 0; x < predicted[k].length; x++) {
          // Bernstein's inequality at e⁻²¹: there are about 10⁴ such shares in all, and some are
          // tiny.
          double variance = predicted[k][x] * (1 - predicted[k][x]);
          assertEquals(
              predicted[k][x],
              distribution.observed()[k][x],
              Math.sqrt(42 * Math.max(0, variance) / plants) + 14 / plants);
        }
      }
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("finite")
  void everyEngineMeetsTheDesignsCostAndTheExactMarginals(String yaml) {
    Design design = Synthesizer.synthesize(Scenario.parse(yaml));
    List<Outcome> outcomes = byEveryEngine(yaml, design.controller());
    assertEquals(
        List.of("counts", "counts", "agents"),
        outcomes.stream().map(outcome -> outcome.setup().engine()).toList());
    for (Outcome outcome : outcomes) {
      assertCost(design.cost(), outcome);
      assertMarginals(outcome, (double) outcome.setup().agents());
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("priced")
  void everyEngineChargesACostInJava(String yaml) {
    Cost price =
        (t, points, actions, costs) ->
            Arrays.setAll(costs, i -> 1 + Math.sin(t + points.state[0][i]) * actions[0][i]);
    Design design = Synthesizer.synthesize(Scenario.parse(yaml).toBuilder().cost(price).build());
    for (String fleet :
        List.of(
            swarm(1_000_000_000, false),
            swarm(20_000, false),
            swarm(2000, false) + "simulation: {runs: 20, require: {switches: 99}}",
            swarm(200, false) + "simulation: {faults: {loss: 1e-12}}")) {
      Scenario scenario = Scenario.parse(yaml + fleet).toBuilder().cost(price).build();
      assertCost(design.cost(), new Trial(scenario, design.controller(), MODEL).run());
    }
  }

  static List<String> priced() {
    return List.of(MARKOV, MARKOV.replace("state: [1, 3, 6], ", ""), GENES, TANK);
  }

  @Test
  void aCostInJavaSeesTheTrueStateAndTheMeanAction() {
    // With no noise and no choice the level halves, and so falls between the grid's points.
    String yaml =
        """
        plant:
          type: equations
          state: {level: {range: [0, 1], points: 2}}
          action: {pump: {values: [0, 3]}}
          next: {level: {mean: level/2}}
        ideal: {action: {forbid: pump < 1}}
        initial: {normal: {level: {mean: 1, std: 1e-13}}}
        horizon: 3
        """;
    Cost cost =
        (t, points, actions, costs) ->
            Arrays.setAll(costs, i -> points.state[0][i] * points.state[0][i] + t * actions[0][i]);
    for (boolean shared : new boolean[] {false, true}) {
      Scenario scenario = Scenario.parse(yaml + swarm(5, shared)).toBuilder().cost(cost).build();
      Outcome outcome =
          new Trial(scenario, Synthesizer.synthesize(scenario).controller(), Plan.of(1)).run();
      assertEquals(1 + 0.25 + 0.0625 + 3 * (1 + 2), outcome.figure("cost").value(), 1e-9);
    }
  }

  @Test
  void theStandardErrorIsThatOfTheEnumeratedPaths() {
    Controller controller = Synthesizer.synthesize(Scenario.parse(MARKOV)).controller();
    double[] moments = new double[5];
    double[] initial = {0.5, 0.4, 0.1};
    for (int x = 0; x < 3; x++)
      enumerate((TableLaw) controller.law(), 0, x, initial[x], 0, moments);
    double mean = moments[1];
    double variance = moments[2] - mean * mean;
    double fourth =
        moments[4] - 4 * mean * moments[3] + 6 * mean * mean * moments[2] - 3 * Math.pow(mean, 4);
    for (Outcome outcome : byEveryEngine(MARKOV, controller)) {
      double n = (double) outcome.setup().agents();
      // A sample variance has the variance (μ₄ − σ⁴)/n.
      assertEquals(
          variance,
          n * Math.pow(outcome.figure("cost").stderr(), 2),
          5 * Math.sqrt((fourth - variance * variance) / n));
    }
  }

  private static void enumerate(
      TableLaw law, int t, int x, double probability, double cost, double[] moments) {
    double[][][] plant = {
      {{0.9, 0.1, 0}, {0.5, 0.5, 0}, {0, 0.6, 0.4}}, {{0.2, 0.7, 0.1}, {0, 0.3, 0.7}, {0.1, 0, 0.9}}
    };
    double[] idealState = {0.1, 0.3, 0.6};
    double[] idealAction = {2.0 / 3, 1.0 / 3};
    for (int k = 0; t == 4 && k < moments.length; k++)
      moments[k] += probability * Math.pow(cost, k);
    for (int i = 0; t < 4 && i < 6; i++) {
      double c = law.probability(t, x, i / 3);
      double s = plant[i / 3][x][i % 3];
      if (s > 0)
        enumerate(
            law,
            t + 1,
            i % 3,
            probability * c * s,
            cost + Math.log(s / idealState[i % 3]) + 0.7 * Math.log(c / idealAction[i / 3]),
            moments);
    }
  }

  static List<String> shared() {
    return List.of(
        TANK + swarm(30, true),
        TANK.replace("values: [0, 1]", "values: [0, 0.5, 1]") + swarm(5, true),
        MARKOV + swarm(1, true));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("shared")
  void aSharedPlantMeetsItsDesignByBothEngines(String yaml) {
    Design design = Synthesizer.synthesize(Scenario.parse(yaml));
    for (Plan.Engine engine : List.of(Plan.Engine.AGENTS, Plan.Engine.COUNTS)) {
      Outcome outcome =
          new Trial(
                  Scenario.parse(yaml),
                  design.controller(),
                  MODEL.withEngine(engine).withRuns(3000))
              .run();
      assertCost(design.cost(), outcome);
      assertMarginals(outcome, 3000);
    }
  }

  static List<String> linear() {
    return List.of(
        CART + swarm(8000, false),
        CART + swarm(8, true) + "simulation: {runs: 3000}\n",
        CART.replace("horizon: 10", "horizon: infinite")
            + swarm(500, false)
            + "simulation: {steps: 300}\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("linear")
  void aLinearPlantMeetsTheRiccatiCost(String yaml) {
    Outcome outcome = run(yaml, Plan.of(4));
    assertCost(Synthesizer.synthesize(Scenario.parse(yaml)).cost(), outcome);
    assertMarginals(outcome, (double) Math.max(outcome.setup().agents(), outcome.setup().runs()));
  }

  @Test
  void theTruePlantIsNotClampedOrRounded() {
    // With no noise and the pump always on, level = 12.5 − (12.5 − x₀)·0.8ᵗ, which here passes the
    // range's end.
    String yaml =
        TANK.replace("2*pump, std: 0.3", "2.5*pump")
            .replace("std: 1}}}}", "std: 1}}}, action: [0, 1]}")
            .replace("horizon: 12", "horizon: 30");
    double[] level = TestScenarios.means(run(yaml + swarm(100, false), Plan.of(1)), "level");
    assertEquals(12.5 - (12.5 - level[0]) * Math.pow(0.8, 30), level[30], 1e-9);
  }

  @Test
  void eachAgentGetsItsOwnConstants() {
    // x₁ = kept·4 + 2 with kept ~ Uniform(0.4, 1.2): its deviation is 3.2/√12, known here to 0.3%.
    String yaml =
        TANK.replace(", std: 0.3", "")
            .replace("std: 0.4", "std: 1e-6")
            .replace("std: 1}}}}", "std: 1}}}, action: [0, 1]}");
    Outcome outcome =
        run(
            yaml + swarm(20_000, false) + "simulation: {vary: {kept: 0.5}, steps: 1}\n",
            Plan.of(1));
    double bias = 5.2 - (5 + Math.sin(0.5));
    assertEquals(Math.hypot(bias, 3.2 / Math.sqrt(12)), outcome.figure("level_rms").value(), 0.02);
  }

  @Test
  void anObjectivesCostAndErrorAreTheDesignsInALargeFleet() {
    String density = GRID + "objective: {type: density, from: 3}\n";
    for (String yaml : List.of(density, HEATERS + "simulation: {feedback: false}\n")) {
      double exact = Synthesizer.synthesize(Scenario.parse(yaml)).cost();
      Outcome outcome = run(yaml + swarm(1_000_000_000, false), MODEL.withRuns(20));
      assertCost(exact, outcome);
      Figure error = outcome.figures().get(0);
      // Shares of 10⁹ agents are within 5/√(4·10⁹) of their chances.
      assertEquals(error.predicted(), error.value(), 8e-5);
    }
  }

  @Test
  void aSmallFleetMissesItsDensityByItsSamplingNoiseAlone() {
    int agents = 50;
    Outcome outcome =
        run(
            GRID + "objective: {type: density, from: 3}\n" + swarm(agents, false),
            MODEL.withRuns(2000));
    StateDistribution cells = outcome.distributions().get(0);
    int last = cells.steps().length - 1;
    // The agents in a cell are binomial, and the total variation is ½ Σ|share − target|.
    double expected = 0;
    for (int x = 0; x < cells.space().size(); x++) {
      BinomialDistribution count = BinomialDistribution.of(agents, cells.predicted()[last][x]);
      for (int n = 0; n <= agents; n++)
        expected +=
            count.probability(n) * Math.abs((double) n / agents - cells.target()[last][x]) / 2;
    }
    Figure distance = outcome.figure("total_variation");
    assertEquals(expected, distance.value(), 5 * distance.stderr());
    assertTrue(distance.value() > distance.predicted() + 10 * distance.stderr());
    assertTrue(distance.predictsInfiniteFleet() && outcome.figure("cost").predictsInfiniteFleet());
    assertEquals(List.of(), outcome.notes());
  }

  @Test
  void feedbackCorrectsAgentsThatDifferFromTheModel() {
    String yaml =
        HEATERS + swarm(20_000, false) + "simulation: {vary: {gain: 0.9}, feedback: %s}\n";
    double open = run(yaml.formatted(false), Plan.of(1)).figure("tracking_rms").value();
    double closed = run(yaml.formatted(true), Plan.of(1)).figure("tracking_rms").value();
    assertTrue(closed < open / 1.5, closed + " against " + open);
  }

  @Test
  void aLiveReferenceIsFollowedThoughTheDesignNeverSawIt() {
    Outcome outcome =
        run(
            HEATERS + swarm(1_000_000, false) + "simulation: {reference: 0.5 - 0.05*sin(t/3)}\n",
            MODEL);
    // The planned signal is about 0.1 away from it.
    assertTrue(outcome.figure("tracking_rms").value() < 0.01, outcome.figures().toString());
    assertEquals(Double.NaN, outcome.figure("tracking_rms").predicted());
  }

  @Test
  void agentsThatOutliveTheirLawAreNotCounted() {
    Controller brief =
        Synthesizer.synthesize(Scenario.parse(MARKOV + "safe_action: wait\n")).controller();
    Scenario longer =
        Scenario.parse(MARKOV.replace("horizon: 4", "horizon: 8") + swarm(100, false));
    Outcome outcome = new Trial(longer, brief, MODEL).run();
    assertEquals("agents", outcome.setup().engine());
    assertEquals(0.5, outcome.figure("idle_share").value());
    assertEquals(1, TestScenarios.means(outcome, "wait")[5]);
    assertThrows(
        InputException.class,
        () -> new Trial(longer, brief, MODEL.withEngine(Plan.Engine.COUNTS)).run());
  }
}
