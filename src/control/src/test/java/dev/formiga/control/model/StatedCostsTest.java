package dev.formiga.control.model;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FiniteLaw;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys {@code cost}, {@code final_cost} and {@code forbid}, against sums over all paths. */
class StatedCostsTest {
  private static final int STEPS = 4;
  private static final double EFFORT = 0.7;

  /** A push moves one place on with a chance of 0.6, and waiting moves one place back. */
  private static final String PLANT =
      """
      plant:
        type: equations
        state: {x: {values: [0, 1, 2, 3]}}
        action: {push: {values: [0, 1]}}
        next: {x: "if(push, min(x + 0.6, 3), max(x - 1, 0))"}
      initial: [1, 1, 0, 0]
      effort: 0.7
      """;

  private static final String COSTS =
      """
      horizon: 4
      cost: 0.3*t*push - x + 0*log(3 - x)
      final_cost: (x - 2)^2 + t
      forbid: [x == 3, push and x == 0 and t == 1]
      """;

  /** The cost to go under a law, or under the best law if there is none. */
  private static double value(int t, int x, FiniteLaw... law) {
    if (t > 0 && x == 3) return Double.POSITIVE_INFINITY;
    if (t == STEPS) return (x - 2) * (x - 2) + t;
    double[] q = {
      -x + value(t + 1, Math.max(x - 1, 0), law),
      x == 0 && t == 1
          ? Double.POSITIVE_INFINITY
          : 0.3 * t - x + 0.6 * value(t + 1, x + 1, law) + 0.4 * value(t + 1, x, law)
    };
    if (law.length == 0)
      return -EFFORT * Math.log((Math.exp(-q[0] / EFFORT) + Math.exp(-q[1] / EFFORT)) / 2);
    double sum = 0;
    for (int u = 0; u < 2; u++) {
      double p = law[0].table(t)[u][x];
      if (p > 0) sum += p * (q[u] + EFFORT * Math.log(2 * p));
    }
    return sum;
  }

  private static double cost(FiniteLaw... law) {
    return (value(0, 0, law) + value(0, 1, law)) / 2;
  }

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  @Test
  void theFreeLawIsTheBest() {
    assertEquals(cost(), design(PLANT + COSTS).cost(), 1e-12);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "controller: {family: categorical, max: [1, 0.4]}",
        "controller: {family: mixture, components: [[1, 0], [1, 1]]}",
        "controller: {family: exponential, features: [push]}",
        "objective: {type: track, output: x, reference: 1, weight: 1.0e-9}"
      })
  void everyMethodKeepsToForbidAndReportsItsLawsCost(String method) {
    Design design = design(PLANT + COSTS + method);
    assertEquals(cost(design.controller().law().finite().orElseThrow()), design.cost(), 1e-6);
    assertTrue(design.cost() >= cost() - 1e-6);
  }

  @Test
  void aSharedPlantsStoredModelDesignsTheSameLaw() {
    Design design = design(PLANT + COSTS + "swarm: {agents: 3, coupling: shared}");
    Scenario stored = StoredModel.read(design.controller()).orElseThrow();
    assertEquals(
        design.controller().digest(), Synthesizer.synthesize(stored).controller().digest());
    assertEquals(0, design.controller().law().finite().orElseThrow().table(1)[1][0]);
  }

  @Test
  void theNominalActionAvoidsWhatWouldLaterBeForbidden() {
    String deadline = "horizon: 4\nforbid: t == 4 and x > 0\nsafe_action: nominal";
    SafeAction safe = design(PLANT + deadline).controller().safeAction();
    FiniteLaw law = ((SafeAction.Nominal) safe).law().finite().orElseThrow();
    for (int t = 0; t < STEPS; t++) {
      // After a push from x, the steps that are left must suffice to come back from x + 1.
      for (int x = 0; x < Math.min(3, STEPS - t + 1); x++)
        assertEquals(x + 1 <= STEPS - t - 1 ? 0.5 : 0, law.table(t)[1][x], 1e-8, t + " " + x);
    }
  }

  @Test
  void aFixedSafeActionThatBreaksForbidIsNamed() {
    assertTrue(warnings("safe_action: {push: 1}").contains("can lead from the state \"x=2\""));
    assertFalse(warnings("safe_action: {push: 0}").contains("safe_action"));
  }

  private static String warnings(String safeAction) {
    return new Synthesizer(Scenario.parse(PLANT + COSTS + safeAction)).warnings().toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          horizon: 2; forbid: x < 1                 | from the initial state "x=0"
          horizon: infinite; forbid: x < 3          | no controller exists
          horizon: 2; cost: 1/x                     | yaml:9: cost is
          horizon: 2; final_cost: push              | yaml:9: final_cost names the action
          horizon: infinite; final_cost: x          | an infinite horizon has none
          horizon: infinite; cost: t*x              | then: repeat
          horizon: 2; forbid: [x > 2, sqrt(x - 1)]  | in the state "x=0"
          horizon: 2; cost: x; outputs: {a b: x}    | yaml:10:
          horizon: 2; cost: x; outputs: {power: kw} | unknown name "kw" in outputs.power
          """)
  void whatCannotBeDesignedIsRefusedByName(String keys, String words) {
    String message =
        requireNonNull(
            assertThrows(InputException.class, () -> design(PLANT + keys.replace("; ", "\n")))
                .getMessage());
    assertTrue(message.contains(words), message);
  }
}
