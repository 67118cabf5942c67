package dev.formiga.control.solve.linear;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinearCostTest {
  private static final String LINEAR =
      """
      plant: {type: linear, states: [x, v], actions: [u], A: [[1, 0.2], [0, 1.1]], B: [[0.02], [0.2]], noise: [[0.01, 0], [0, 0.04]]}
      initial: {mean: [1, -2], covariance: [[0.09, 0], [0, 0.01]]}
      ideal: {action: {mean: [0.2], covariance: [[4]]}}
      """;

  private static final String EQUATIONS =
      """
      plant:
        type: equations
        state: {x: {range: [-9, 9]}, v: {range: [-9, 9]}}
        action: {u: {range: [-99, 99]}}
        next: {x: {mean: x + 0.2*v + 0.02*u, std: 0.1}, v: {mean: 1.1*v + 0.2*u, std: 0.2}}
      initial: {normal: {x: {mean: 1, std: 0.3}, v: {mean: -2, std: 0.1}}}
      ideal: {action: {normal: {u: {mean: 0.2, std: 2}}}}
      controller: {family: affine}
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "horizon: 9\ncost: (1 + t)*(x - sin(t))^2 + (u - v)^2/3 + u - t\nfinal_cost: (x + v - t)^2 + v",
        "horizon: 9\ncost: v^2 - x^2/50\nfinal_cost: x*v/9",
        "horizon: infinite\ncost: 3*(x - 1)^2 - v^2/50",
        "horizon: 9\nfinal_cost: 5*x^2\neffort: 0.3",
        "horizon: infinite\ncost: (x - 2)^2 + (u - v + x)^2/3 + u - 7\nswarm: {agents: 9, coupling: shared}"
      })
  void theLawIsTheOneThatTheSameEquationsGet(String keys) {
    Design linear = design(LINEAR + keys);
    Design affine = design(EQUATIONS + keys);
    assertEquals(affine.cost(), linear.cost(), 1e-8);
    assertSameLaw(affine, linear);
  }

  @Test
  void aCostGivesTheLawOfIdealsThatMove() {
    String keys = "horizon: 9\neffort: 0.5\nsignals: {goal: sin(t)}\n";
    String ideals =
        "ideal: {state: {normal: {x: {mean: goal, std: 0.2}}}, action: {normal: {u: {mean: goal,";
    String costs = "cost: (x - goal)^2/(2*0.04) - 0.5*goal*u/4\nfinal_cost: (x - goal)^2/(2*0.04)";
    assertSameLaw(
        design(EQUATIONS.replace("ideal: {action: {normal: {u: {mean: 0.2,", ideals) + keys),
        design(LINEAR.replace("mean: [0.2]", "mean: [0]") + keys + costs));
  }

  private static void assertSameLaw(Design affine, Design linear) {
    GaussianLaw expected = (GaussianLaw) affine.controller().law();
    GaussianLaw found = (GaussianLaw) linear.controller().law();
    for (int t = 0; t < expected.steps(); t++) {
      for (int k = 0; k < 4; k++)
        assertEquals(expected.block(t).get(k), found.block(t).get(k), 1e-8);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          9 | final_cost: -99*v^2 | final_cost curves downwards at step 9
          infinite | cost: x^2 - 99*v^2 | has no minimum
          infinite | cost: x^2 + v^2 - u^2 | has no minimum
          9 | cost: (5 - t)*x^2 | has no minimum
          9 | cost: x^2/t | not finite at step 0
          9 | forbid: x > 1 | forbid on a linear plant
          infinite | cost: (x - t)^2 | depends on t
          infinite | cost: v^2 - x | would drift
          """)
  void aCostWithNoLinearLawIsRefused(String horizon, String key, String cause) {
    String yaml = LINEAR + "horizon: " + horizon + "\n" + key;
    String message =
        Objects.requireNonNull(assertThrows(InputException.class, () -> design(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
