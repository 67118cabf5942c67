package dev.formiga.control.solve.moments;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.Designs.refusal;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.solve.Solution;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fleets in which only some classes have a finite set of states. */
class SharingSearchTest {
  /** At a price p, one is on with the chance 1/(1 + exp(p)). */
  private static final String SWITCH =
      """
      {plant: {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: u}}, outputs: {power: u}}""";

  /** At a price p, one draws 1 − p on average. */
  static final String DIAL =
      """
      {plant: {type: linear, states: [x], actions: [u], A: [[0]], B: [[1]], noise: [[0.25]]}, ideal: {action: {mean: [1], covariance: [[1]]}}, outputs: {power: u}}""";

  /** It wants to be on, and pays for each switch. Its output names no action. */
  private static final String PUMP =
      """
      {plant: {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: u}}, ideal: {action: {cost: 2*abs(u - x)}}, cost: 0.5*(1 - x), outputs: {power: x}}""";

  static final String STORE =
      """
      {plant: {type: linear, states: [x], actions: [u], A: [[0.5]], B: [[0.5]], noise: [[0.16]]}, initial: {mean: [0], covariance: [[0.25]]}, ideal: {action: {covariance: [[0.25]]}}, cost: (x - 1)^2, outputs: {power: u}}""";

  static final String STORE_ON_GRID =
      """
      {plant: {type: equations, state: {x: {range: [-3, 4], points: 101}}, action: {u: {range: [-3, 3], points: 13}}, next: {x: {mean: 0.5*x + 0.5*u, std: 0.4}}}, initial: {normal: {x: {mean: 0, std: 0.5}}}, ideal: {action: {normal: {u: {mean: 0, std: 0.5}}}}, cost: (x - 1)^2, outputs: {power: u}}""";

  static String fleet(String first, int agents, String second, String rest) {
    return """
        swarm:
          classes:
            first: {agents: %d, scenario: %s}
            second: {agents: %d, scenario: %s}
        %s
        """
        .formatted(agents, first, 100 - agents, second, rest);
  }

  static double[] series(Solution solution, String key) {
    return solution.planned().find(key).orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void agentsWithNoMemoryPayThePriceThatBisectionFinds(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int switches = random.nextInt(10, 90);
    double weight = Math.pow(10, random.nextDouble(0, 4));
    double max = random.nextDouble(0.2, 0.9);
    String rest =
        """
        horizon: 6
        objective:
          - {type: track, output: power, reference: sin(t), weight: %s}
          - {type: limit, output: power, max: %s, risk: expected}
        """
            .formatted(weight, max);
    Design design =
        design(
            seed % 2 == 0
                ? fleet(SWITCH, switches, DIAL, rest)
                : fleet(DIAL, 100 - switches, SWITCH, rest));

    double share = switches / 100.0;
    double cost = 0;
    for (int t = 0; t < 6; t++) {
      double low = -100;
      double high = 100;
      double on = 0;
      double mean = 0;
      while (high - low > 1e-12) {
        double price = (low + high) / 2;
        on = 1 / (1 + Math.exp(price));
        mean = share * on + (1 - share) * (1 - price);
        if (mean > max || weight * (mean - Math.sin(t)) > price) low = price;
        else high = price;
      }
      cost += share * (on * Math.log(2 * on) + (1 - on) * Math.log(2 - 2 * on));
      cost += (1 - share) * low * low / 2 + weight * Math.pow(mean - Math.sin(t), 2) / 2;
      // The promise is 0.1% of a limit and of the cost.
      assertEquals(mean, series(design.solution(), "power")[t] / 100, 1e-3);
      var law = design.controller().forClass(seed % 2 == 0 ? "first" : "second").law();
      assertEquals(on, law.finite().orElseThrow().table(t)[1][0], 1e-2);
    }
    assertEquals(cost, design.solution().cost(), 1e-3 * cost);
    double bound = (double) requireNonNull(design.solution().figures().get("bound"));
    assertTrue(bound <= cost * (1 + 1e-9) && bound >= cost * (1 - 1e-3), bound + " for " + cost);
    assertTrue(design.controller().takesFeedback());
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "4\nthen: repeat", "4\nthen: hold", "infinite"})
  void theSameFleetOnAFineGridHasTheSamePlan(String horizon) {
    String wave = horizon.equals("infinite") ? "0.1" : "0.2*cos(t)";
    String rest =
        """
        horizon: %s
        objective:
          - {type: track, output: power, reference: baseline + %s, weight: 20}
          - {type: limit, output: x, max: 0.35, risk: expected}
        """
            .formatted(horizon, wave);

    Solution mixed = design(fleet(PUMP, 60, STORE, rest)).solution();
    Solution onGrid = design(fleet(PUMP, 60, STORE_ON_GRID, rest)).solution();

    // The grid adds a variance of 0.07²/6 to each move, and each design may be 0.1% off.
    assertEquals(onGrid.cost(), mixed.cost(), 3e-3 * onGrid.cost());
    // Within 0.1% of the least cost, a tracked mean is off by √(2·0.001·cost/weight) at most.
    double off = 100 * Math.sqrt(2e-3 * onGrid.cost() / 20);
    int shown = horizon.equals("infinite") ? 1 : 4;
    assertArrayEquals(
        last(series(onGrid, "power"), shown), last(series(mixed, "power"), shown), off);
  }

  private static double[] last(double[] values, int count) {
    return Arrays.copyOfRange(values, values.length - count, values.length);
  }

  @Test
  void aLimitThatCannotBeMetIsRefusedWithOneThatCan() {
    // The switches give at least 0, and the other class has no say in its 0.4·2.
    String yaml =
        fleet(
            SWITCH,
            60,
            DIAL.replace("power: u", "power: 2"),
            "horizon: 3\nobjective: {type: limit, output: power, max: %s, risk: expected}");

    Matcher advice =
        Pattern.compile("raise \\S+ to ([0-9.]*[0-9])").matcher(refusal(yaml.formatted(0.5)));

    assertTrue(advice.find());
    double max = Double.parseDouble(advice.group(1));
    assertEquals(0.81, max, 0.01);
    assertEquals(100 * max, series(design(yaml.formatted(max)).solution(), "power")[1], 0.1 * max);
  }

  @Test
  void limitsThatContradictEachOtherAreRefused() {
    String rest =
        """
        horizon: 3
        objective:
          - {type: limit, output: power, max: 0.4, risk: expected}
          - {type: limit, output: power, min: 0.6, risk: expected}
        """;
    assertRefused(fleet(SWITCH, 60, DIAL, rest), "no law was found", "can be met");
  }

  @Test
  void aListedOutputIsRefused() {
    String rest = "horizon: 3\nobjective: {type: limit, output: [0, 1], max: 0.4}";
    assertRefused(fleet(SWITCH, 60, DIAL, rest), "states are continuous");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: density, target: {normal: {x: {mean: 0, std: 1}}}}",
        "{type: congestion, per: x, weight: 1}",
        "{type: limit, per: x, max: 0.5}"
      })
  void termsAboutStatesAreRefused(String term) {
    assertRefused(fleet(SWITCH, 60, DIAL, "horizon: 3\nobjective: " + term), "only some classes");
  }
}
