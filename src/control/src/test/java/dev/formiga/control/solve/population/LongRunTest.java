package dev.formiga.control.solve.population;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.solve.population.PopulationSolverTest.figure;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.ClosedLoop;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.TableLaw;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objectives that go on for ever, judged by following the stored law far beyond its steps. */
class LongRunTest {
  /** Tanks that start full. The state's last variable, and so its parity, is the last action. */
  private static final String TANKS =
      """
      plant:
        type: equations
        state: {level: {range: [0, 12], points: 13}, filling: {values: [0, 1]}}
        action: {fill: {values: [0, 1]}}
        next: {level: 0.9*level + 1.5*fill, filling: fill}
      ideal: {action: {cost: fill*(level - 6 + t/4)}}
      initial: {forbid: level < 11 or filling}
      safe_action: nominal
      horizon: 4
      """;

  /** Each step's action decides the next state. */
  private static final String SWITCH =
      """
      plant: {type: markov, states: [dark, lit], actions: [keep, flip], transitions: {keep: [[1, 0], [0, 1]], flip: [[0, 1], [1, 0]]}}
      initial: [1, 0]
      horizon: infinite
      """;

  /** The marginals at steps 1 to {@code steps}, under the controller as its file holds it. */
  private static double[][] follow(String yaml, Design design, int steps) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    design.controller().write(file);
    Controller stored = Controller.load("law", file.toByteArray());
    PolicyEvaluation run =
        new PolicyEvaluation(
            Synthesizer.coupling(new FiniteMdp(Scenario.parse(yaml))),
            stored.law().finite().orElseThrow(),
            stored.schedule());
    double[][] marginals = new double[steps][];
    for (int t = 0; t < steps; t++) {
      run.advance();
      marginals[t] = run.marginal();
    }
    return marginals;
  }

  private static double filling(double[] marginal) {
    return IntStream.range(0, marginal.length).mapToDouble(x -> x % 2 * marginal[x]).sum();
  }

  @Test
  void aScheduleThatRepeatsTracksInEveryCycle() throws IOException {
    double[] wanted = {0.2, 0.6, 0.4, 0.1};
    String yaml =
        TANKS
            + "then: repeat\nobjective: {type: track, output: filling, reference: [0.2, 0.6, 0.4, 0.1], weight: 1e4}";
    Design design = design(yaml);
    double[][] marginals = follow(yaml, design, 400);
    for (int t = 0; t < marginals.length; t++)
      assertEquals(wanted[t % 4], filling(marginals[t]), 2e-3, "step " + (t + 1));
    Controller controller = design.controller();
    TableLaw nominal = (TableLaw) ((SafeAction.Nominal) controller.safeAction()).law();
    int late = controller.schedule().lawStep(4003);
    assertEquals(1 / (1 + Math.exp(0.75)), nominal.probability(late, 2 * 6, 1), 1e-6);
  }

  @Test
  void aLimitHoldsInEveryCycleAndAfterTheHeldStep() throws IOException {
    for (String then : List.of("repeat", "hold")) {
      String yaml =
          TANKS
              + "then: %s\nobjective: {type: limit, output: filling, min: 0.1, max: 0.1 + t/20, risk: expected}"
                  .formatted(then);
      double[][] marginals = follow(yaml, design(yaml), 400);
      for (int t = 0; t < marginals.length; t++) {
        double max = 0.1 + (1 + (then.equals("hold") ? Math.min(t, 3) : t % 4)) / 20.0;
        double share = filling(marginals[t]);
        assertTrue(share >= 0.0999 && share <= 1.001 * max, then + " at " + t + ": " + share);
        if (t > 100) assertEquals(max, share, 1e-3 * max);
      }
    }
  }

  @Test
  void aSlowFleetFollowsAReferenceUpToALimitOnTheSameOutput() throws IOException {
    String yaml =
        TANKS.replace("fill*(level - 6 + t/4)", "5*abs(fill - filling) + fill*(level - 6)/4")
            + """
            then: repeat
            objective:
              - {type: track, output: filling, reference: [0.2, 0.6, 0.4, 0.1], weight: 1e5}
              - {type: limit, output: filling, max: 0.35, risk: expected}
            """;
    double[] wanted = {0.2, 0.35, 0.35, 0.1};
    // A cycle costs weight/2 · (0.25² + 0.05²), and the square of a drift may add 0.2% to that.
    double drift = Math.sqrt(0.002 * (0.25 * 0.25 + 0.05 * 0.05));
    double[][] marginals = follow(yaml, design(yaml), 400);
    for (int t = 0; t < marginals.length; t++) {
      assertEquals(wanted[t % 4], filling(marginals[t]), drift, "step " + (t + 1));
      assertTrue(filling(marginals[t]) <= 1.001 * 0.35, "step " + (t + 1));
    }
  }

  @Test
  void aHeldDensityKeepsItsLastTarget() throws IOException {
    String yaml =
        """
        plant: {type: grid, rows: ["....."], slip: 0}
        initial: {forbid: col > 0}
        objective: {type: density, from: 6, target: {cost: (col - t/2)^2}}
        effort: 1e-3
        horizon: 6
        then: hold
        """;
    double[] weights =
        IntStream.range(0, 5).mapToDouble(c -> Math.exp(-(c - 3) * (c - 3))).toArray();
    double[][] marginals = follow(yaml, design(yaml), 300);
    for (int t = 5; t < 300; t++) assertArrayEquals(Chains.normalized(weights), marginals[t], 0.01);
  }

  /** A chain that leaves its two states with chances a and b has λ₂ = 1 − a − b. */
  @Test
  void oneLawHoldsASpreadAndSaysHowFastItReturns() throws IOException {
    String yaml =
        SWITCH + "cost: 3*action\nobjective: {type: density, target: [3, 1], weight: 1000}";
    Design design = design(yaml);
    TableLaw law = (TableLaw) design.controller().law();
    double rate = law.probability(0, 0, 1) + law.probability(0, 1, 1);
    assertEquals(1 / rate, figure(design, "relaxation_steps"), 1e-6);
    assertArrayEquals(new double[] {0.75, 0.25}, follow(yaml, design, 300)[299], 1e-3);
    assertEquals(List.of(), design.solution().notes());
    assertTrue(
        design(yaml.replace("3*", "9*")).solution().notes().get(0).contains("slow to recover"));
  }

  /**
   * On a ring that all agents must go round, only the lead-in's waiting can even out the spread.
   */
  @Test
  void aFleetThatNeverMixesIsLedOntoItsCycle() throws IOException {
    String yaml =
        """
        plant: {type: markov, states: 3, actions: 2, transitions: {0: [[1, 0, 0], [0, 0, 1], [0, 1, 0]], 1: [[0, 1, 0], [0, 0, 1], [0, 1, 0]]}}
        initial: [1, 0, 0]
        cost: state == 0
        objective: {type: limit, output: state == 1, max: 0.51, risk: expected}
        horizon: 3
        then: hold
        """;
    for (double[] marginal : follow(yaml, design(yaml), 500)) assertTrue(marginal[1] <= 0.5106);
  }

  /** At this effort the best law would move a parked robot once in 10¹¹ steps. */
  @Test
  void parkedRobotsKeepTheirLimitUnderTheStoredLaw() throws IOException {
    String yaml =
        """
        plant: {type: grid, rows: ["....", "...."], slip: 0}
        swarm: {agents: 3}
        initial: {forbid: col > 0}
        cost: 4 - col + 0.5*(action != stay)
        effort: 0.02
        objective: {type: limit, per: cell, max: 1}
        horizon: infinite
        """;
    Design design = design(yaml);
    assertEquals(figure(design, "bound"), design.cost(), 1e-3 * design.cost());
    double[] longRun =
        new ClosedLoop(
                new FiniteMdp(Scenario.parse(yaml)).kernel(0),
                ((TableLaw) design.controller().law()).table(0),
                new double[] {0, 0, 0, 1, 0, 0, 0, 0},
                null)
            .stationaryDistribution();
    assertEquals(1, 3 * longRun[3], 0.01);
    assertEquals(1, 3 * longRun[7], 0.01);
  }

  /** With no prices, all agents would gather in the best of the cheap regions, and stay there. */
  @Test
  void aCrowdIsSharedAmongManySeparateCheapRegionsInFewSteps() {
    String row = "\"" + ".".repeat(40) + "\", ";
    String yaml =
        """
        plant: {type: grid, slip: 0.15, rows: [%s]}
        swarm: {agents: 300}
        cost: sin(row/3)*sin(col/3) + row/200
        objective: {type: congestion}
        effort: 0.3
        horizon: infinite
        """
            .formatted(row.repeat(40));
    Design design = design(yaml);
    assertEquals(figure(design, "bound"), design.cost(), 1e-3 * Math.abs(design.cost()));
    assertTrue(figure(design, "iterations") < 50);
  }

  @Test
  void roomsThatAreClosedToEachOtherKeepTheirShares() {
    Design design =
        design(
            """
            plant: {type: grid, rows: ["..#.."], slip: 0}
            initial: [0.2, 0, 0.8, 0]
            objective: {type: density, target: uniform}
            effort: 1e-6
            horizon: infinite
            """);
    assertEquals(0.2 * Math.log(0.4) + 0.8 * Math.log(1.6), design.cost(), 2e-4);
  }

  @Test
  void whatNeedsAnEndIsRefusedWithoutOne() {
    assertRefused(SWITCH + "objective: {type: density, target: {cost: t*state}}", "depends on t");
    assertRefused(SWITCH + "objective: {type: congestion, from: 3}", "without a last step");
  }
}
