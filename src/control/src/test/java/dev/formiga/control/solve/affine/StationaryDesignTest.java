package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StationaryDesignTest {
  /** Its angle is 0 when it stands, and it is asked to lean, which takes a steady torque. */
  private static final String PENDULUM =
      """
      period: 50 ms
      horizon: infinite
      plant:
        type: equations
        state: {a: {range: [-pi, pi], periodic: true}, w: {range: [-10, 10]}}
        action: {u: {range: [-5, 5]}}
        next: {a: {rate: w}, w: {rate: u + 10*sin(a), std: 0.01}}
      initial: {normal: {a: {mean: 0, std: 0.01}, w: {mean: 0, std: 0.01}}}
      ideal: {action: {normal: {u: {mean: -w/4, std: 0.5}}}}
      effort: 0.02
      cost: 10*(1 - cos(a - 0.3))
      controller: {family: affine}
      """;

  private static GaussianLaw law(String yaml) {
    return (GaussianLaw) Synthesizer.synthesize(Scenario.parse(yaml)).controller().law();
  }

  private static double resting(GaussianLaw law, int variable) {
    return law.path().orElseThrow().state(law.steps() - 1, variable);
  }

  @Test
  void theEquilibriumIsTheCheapestAndItsLawIsThatOfALongHorizon() {
    GaussianLaw law = law(PENDULUM);
    double a = resting(law, 0);
    // At rest u = −10·sin a, so a step costs 10·(1 − cos(a − 0.3)) + 4·sin² a.
    assertEquals(0, 10 * Math.sin(a - 0.3) + 4 * Math.sin(2 * a), 1e-6);
    assertEquals(
        -10 * Math.sin(a), Objects.requireNonNull(law.meanAction(0, new double[] {a, 0}))[0], 1e-6);
    // That path's search ends within 1e-7 of its cost, and so within about 1e-3 in the law.
    GaussianLaw finite = law(PENDULUM.replace("infinite", "200"));
    for (int k = 0; k < 4; k++) assertEquals(finite.block(100).get(k), law.block(0).get(k), 1e-3);
  }

  /** The harvest h·x of a stock that grows by x·(1 − x) is greatest at x = h = 1/2. */
  @Test
  void aRewardThatIsNotConvexHasItsKnownOptimum() {
    GaussianLaw law =
        law(
            """
            period: 100 ms
            horizon: infinite
            plant:
              type: equations
              state: {x: {range: [0.1, 1]}}
              action: {h: {range: [0, 1]}}
              next: {x: {rate: x*(1 - x) - h*x, std: 0.001}}
            initial: {normal: {x: {mean: 0.9, std: 0.01}}}
            ideal: {action: {normal: {h: {mean: 0.5, std: 0.1}}}}
            effort: 0.02
            cost: -h*x
            controller: {family: affine}
            """);
    assertEquals(0.5, resting(law, 0), 1e-6);
    assertFalse(law.isFarFromPath(0, new double[] {0.9}));
  }

  /** The cost does not name the stock, so only the curve of its growth makes x = 1/2 the best. */
  @Test
  void anEquilibriumThatOnlyThePlantsCurvatureFavoursIsHeld() {
    GaussianLaw law =
        law(
            """
            horizon: infinite
            plant:
              type: equations
              state: {x: {range: [0, 2]}}
              action: {h: {range: [0, 0.5]}}
              next: {x: {mean: x + 0.4*x*(1 - x) - h, std: 0.005}}
            initial: {normal: {x: {mean: 0.7, std: 0.01}}}
            ideal: {action: {normal: {h: {mean: 0.1, std: 0.05}}}}
            effort: 0.01
            cost: -h
            controller: {family: affine}
            """);
    assertEquals(0.5, resting(law, 0), 1e-6);
    // With A = 1, B = −1, Q = 0.8 and R = 4, the value's curvature solves V² = Q·(R + V).
    double value = 0.4 + Math.sqrt(0.16 + 3.2);
    assertEquals(value / (4 + value), law.gain(0, 0, 0), 1e-6);
  }

  @Test
  void aCostlyEquilibriumIsNotHeld() {
    assertRefused(
        PENDULUM
            .replace("10*(1 - cos(a - 0.3))", "1 + cos(a)")
            .replace("+ 10*sin", "- 10*sin")
            .replace("-w/4", "0")
            .replace("affine}", "affine, starts: 1}"),
        "it costs less to keep moving");
  }

  @Test
  void anActionAtItsLimitHasNoFeedback() {
    GaussianLaw law =
        law(
            """
            horizon: infinite
            plant:
              type: equations
              state: {x: {range: [0, 40]}}
              action: {cheap: {range: [0, 1]}, dear: {range: [0, 9]}}
              next: {x: {mean: 0.9*x + cheap + dear, std: 0.1}}
            initial: {normal: {x: {mean: 15, std: 0.1}}}
            cost: (x - 20)^2 + cheap^2 + 50*dear^2
            controller: {family: affine}
            """);
    // With cheap = 1, x = 10·(1 + dear), and 100·(dear − 1)² + 50·dear² is least at 2/3.
    assertEquals(50 / 3.0, resting(law, 0), 1e-6);
    assertEquals(0, law.gain(0, 0, 0), 0);
    assertEquals(1, law.offset(0, 0), 1e-9);
    assertTrue(law.gain(0, 1, 0) < 0);
  }

  @Test
  void aHeldPathEndsWithTheStationaryLawOfItsLastMove() {
    GaussianLaw held =
        law(
            PENDULUM
                .replace("infinite", "30\nthen: hold\nfinal_cost: 100*(a - 0.2)^2 + 10*w^2")
                .replace("a - 0.3", "a - 0.3*t/29")
                .replace("{action:", "{state: {normal: {a: {mean: t/100, std: 1}}}, action:"));
    GaussianLaw endless =
        law(PENDULUM.replace("{action:", "{state: {normal: {a: {mean: 0.3, std: 1}}}, action:"));
    assertEquals(31, held.steps());
    for (int k = 0; k < 4; k++) assertEquals(endless.block(0).get(k), held.block(30).get(k), 1e-6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: {mean: 0, | a: {mean: 3, | does not bring the plant from initial
          affine} | affine, max_deviation: {a: 0.1}} | does not bring the plant from initial
          a - 0.3 | a - t | depends on t
          u + 10*sin(a) | u + 10 | no cheapest state at which the plant can rest
          u + 10*sin(a) | 10*sin(a) | no linear feedback holds
          ideal: {action: | ideal: {state: {normal: {w: {mean: t, std: 1}}}, action: | depends on t
          """)
  void aPlantThatCannotBeHeldIsRefused(String text, String replacement, String cause) {
    assertRefused(PENDULUM.replace(text, replacement), cause);
  }

  @Test
  void aVariableThatDriftsAtNoCostIsRefused() {
    assertRefused(
        PENDULUM.replace("u + 10*sin(a)", "u").replace("10*(1 - cos(a - 0.3))", "w^2"), "drifting");
  }

  private static void assertRefused(String yaml, String cause) {
    String message =
        Objects.requireNonNull(assertThrows(RuntimeException.class, () -> law(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
