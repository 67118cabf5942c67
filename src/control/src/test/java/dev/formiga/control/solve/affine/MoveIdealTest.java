package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoveIdealTest {
  private static final String PLANT =
      """
      plant:
        type: equations
        state: {x: {range: [-9, 9]}, y: {range: [-9, 9]}}
        action: {u: {range: [-9, 9]}}
        next: {x: {mean: 0.9*x + y/2 + u, std: 0.1}, y: y/2 - x/5}
      initial: {normal: {x: {mean: 1, std: 0.1}, y: {mean: -1, std: 0.1}}}
      controller: {family: affine}
      ideal:
        action: {normal: {u: {mean: 0, std: 1}}}
      """;

  /** KL(Normal(f, 0.1²) ‖ Normal(μ, 0.5²)) = (f − μ)²/0.5 + ln 5 + 0.02 − 0.5. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "6",
        "infinite",
        "30\nthen: hold",
        "5\nobjective: {type: track, output: y, reference: 0.5, weight: 3}"
      })
  void itCostsTheDivergenceOfTwoNormals(String horizon) {
    String mean = "(prev_x + 2)/2 + u/4" + (horizon.equals("6") ? " + %s/10" : "");
    Design ideal =
        design(
            PLANT + "  state: {normal: {x: {mean: " + mean.formatted("t") + ", std: 0.5}}}",
            horizon);
    Design cost =
        design(
            PLANT
                + "cost: (0.9*x + y/2 + u - (%s))^2/0.5 + log(5) - 0.48"
                    .formatted(mean.formatted("(t + 1)").replace("prev_", "")),
            horizon);
    assertEquals(cost.cost(), ideal.cost(), 1e-7);
    GaussianLaw expected = (GaussianLaw) cost.controller().law();
    GaussianLaw found = (GaussianLaw) ideal.controller().law();
    for (int t = 0; t < expected.steps(); t++) {
      for (int k = 0; k < 4; k++)
        assertEquals(expected.block(t).get(k), found.block(t).get(k), 1e-7);
    }
  }

  private static Design design(String yaml, String horizon) {
    return Synthesizer.synthesize(Scenario.parse(yaml + "\nhorizon: " + horizon));
  }
}
