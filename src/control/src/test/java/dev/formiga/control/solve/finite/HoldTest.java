package dev.formiga.control.solve.finite;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Design;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code then: hold} with no objective. */
class HoldTest {
  /** Everything stops changing at the move from step 2, the last of a horizon of 3. */
  private static final String TANK =
      """
      plant:
        type: equations
        state: {x: {range: [0, 3], points: 4}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: "0.4*x + u*(1 + 0.3*min(t, 2))", std: 0.5}}
      ideal:
        state: {cost: "(x - min(t, 3))^2"}
        action: {cost: "u*min(t, 2)"}
      cost: u*x*min(t, 2) + (t == 0)*x
      """;

  private static final String FEATURES =
      "controller: {family: exponential, features: [u, u*x, u*x^2, u*x^3]}\n";

  private static double[] secondAction(Law law, int step) {
    return law.finite().orElseThrow().table(step)[1];
  }

  /** The tank forgets its state by a factor of 0.4 a step, so 40 steps are as good as no end. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "controller: {family: categorical, min: 0.2}\n",
        "swarm: {agents: 4, coupling: shared}\n",
        FEATURES
      })
  void theLawIsTheStartOfAVeryLongOne(String more) {
    Design held = design(TANK + more + "horizon: 3\nthen: hold");
    // These features can give any law. Their design stops on the cost, which is flat at the best.
    String reference = TANK + more.replace(FEATURES, "");
    double tolerance = more.equals(FEATURES) ? 2e-3 : 1e-6;
    Design longer = design(reference + "horizon: 40");
    assertEquals(4, held.controller().law().steps());
    for (int t = 0; t < 4; t++) {
      assertArrayEquals(
          secondAction(longer.controller().law(), t),
          secondAction(held.controller().law(), t),
          tolerance);
    }
    assertEquals(
        design(reference + "horizon: 41").cost() - longer.cost(),
        (double) held.solution().figures().get("held_cost"),
        1e-6);
    PolicyEvaluation first =
        new PolicyEvaluation(
            Coupling.of(new FiniteMdp(Scenario.parse(reference + "horizon: 40")), Projection.FREE),
            (FiniteLaw) longer.controller().law());
    for (int t = 0; t < 3; t++) first.advance();
    assertEquals(first.cost(), held.cost(), tolerance);
  }

  /** With a stable pole of 0.4, 60 steps are as good as no end. */
  @Test
  void aLinearPlantHoldsTheLastTargetOfItsCost() {
    String cart =
        """
      plant: {type: linear, A: [[0.4]], B: [[1]], noise: [[0.1]]}
      ideal: {action: {covariance: [[1]]}}
      initial: {mean: [3], covariance: [[0.5]]}
      swarm: {agents: 4, coupling: shared}
      """;
    String cost = "cost: (x1 - min(t, 2))^2\n";
    Design held = design(cart + cost + "horizon: 3\nthen: hold");
    Design longer = design(cart + cost + "horizon: 60");
    GaussianLaw law = (GaussianLaw) held.controller().law();
    for (int t = 0; t < 4; t++) {
      assertEquals(
          ((GaussianLaw) longer.controller().law()).gain(t, 0, 0), law.gain(t, 0, 0), 1e-12);
      assertEquals(((GaussianLaw) longer.controller().law()).offset(t, 0), law.offset(t, 0), 1e-12);
    }
    assertEquals(
        design(cart + cost + "horizon: 61").cost() - longer.cost(),
        (double) held.solution().figures().get("held_cost"),
        1e-10);
    double mean = 3;
    double variance = 0.5;
    double sum = 0;
    for (int t = 0; t < 3; t++) {
      double gain = law.gain(t, 0, 0);
      double action = gain * mean + law.offset(t, 0);
      double drawn = law.covariance(t, 0, 0);
      sum += (mean - t) * (mean - t) + variance;
      sum += (action * action + gain * gain * variance + drawn - 1 - Math.log(drawn)) / 2;
      mean = 0.4 * mean + action;
      variance = (0.4 + gain) * (0.4 + gain) * variance + drawn / 4 + 0.1;
    }
    assertEquals(sum, held.cost(), 1e-10);
  }

  @Test
  void theFinalCostIsChargedOnceAndIsNotHeld() {
    Design plain = design(TANK + "horizon: 3\nthen: hold");
    Design charged = design(TANK + "horizon: 3\nthen: hold\nfinal_cost: 7");
    assertEquals(plain.cost() + 7, charged.cost(), 1e-8);
    Law steered = design(TANK + "horizon: 3\nthen: hold\nfinal_cost: 7*x").controller().law();
    assertArrayEquals(secondAction(plain.controller().law(), 3), secondAction(steered, 3), 1e-8);
  }

  @Test
  void eachClassOfAFleetHoldsAsItWouldAlone() {
    String schedule = "horizon: 3\nthen: hold\n";
    String own = "{plant: {type: grid, rows: ['....']}, cost: abs(col - t)}";
    Design alone = design(schedule + "plant: {type: grid, rows: ['....']}\ncost: abs(col - t)");
    Design fleet =
        design(
            schedule
                + "swarm: {classes: {a: {agents: 3, scenario: %s}, b: {agents: 1, scenario: %1$s}}}"
                    .formatted(own));
    assertArrayEquals(
        secondAction(alone.controller().law(), 3),
        secondAction(fleet.controller().forClass("b").law(), 3));
    assertEquals(
        (double) alone.solution().figures().get("held_cost"),
        (double) fleet.solution().figures().get("held_cost"),
        1e-12);
  }

  /** Only the first move can change sides. It costs 5, and the other side saves 0.01 for ever. */
  @Test
  void theHorizonLeadsToTheRegionWithTheLeastCostInTheLongRun() {
    Design design =
        design(
            """
            plant:
              type: equations
              state: {side: {values: [0, 1]}}
              action: {cross: {values: [0, 1]}}
              next: {side: "if(t == 0, cross, side)"}
            initial: [1, 0]
            cost: 5*cross*(t == 0) - 0.01*side
            horizon: 2
            then: hold
            """);
    assertEquals(1, secondAction(design.controller().law(), 0)[0]);
    assertEquals(-0.01, (double) design.solution().figures().get("held_cost"), 1e-9);
  }

  /** Once pushed, the cart rolls on, and reaches the forbidden place only after the horizon. */
  @ParameterizedTest
  @ValueSource(strings = {"", "controller: {family: exponential, features: [push]}"})
  void neitherTheLawNorTheNominalOneEntersADeadEndOfTheHeldStep(String controller) {
    String cart =
        """
        plant:
          type: equations
          state: {x: {values: [0, 1, 2, 3, 4]}}
          action: {push: {values: [0, 1]}}
          next: {x: "if(x > 0, min(x + 1, 4), push)"}
        forbid: x == 4
        cost: -push
        safe_action: nominal
        horizon: 1
        then: hold
        """
            + controller;
    Design design = design(cart + "\ninitial: [1, 0, 0, 0, 0]");
    Law nominal = ((SafeAction.Nominal) design.controller().safeAction()).law();
    assertEquals(0, secondAction(nominal, 0)[0]);
    for (int t = 0; t < 2; t++) assertEquals(0, secondAction(design.controller().law(), t)[0]);
    assertRefused(cart + "\ninitial: [0, 1, 0, 0, 0]", "no controller exists");
  }
}
