package dev.formiga.control.solve.moments;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.Designs.refusal;
import static dev.formiga.control.solve.moments.SharingSearchTest.DIAL;
import static dev.formiga.control.solve.moments.SharingSearchTest.STORE;
import static dev.formiga.control.solve.moments.SharingSearchTest.fleet;
import static dev.formiga.control.solve.moments.SharingSearchTest.series;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fleets with continuous classes, and a class on a grid whose law has features. */
class FeatureSharingTest {
  /** Small and large loads, in equal numbers. One weight runs both with the same chance. */
  private static final String LOADS =
      """
      {plant: {type: equations, state: {size: {values: [1, 3]}}, action: {u: {values: [0, 1]}}, next: {size: size}}, initial: uniform, cost: -u, effort: %s, outputs: {power: u*size}, controller: {family: exponential, features: [u]}}""";

  /** It is in the state of its last action, wants to be on, and pays for each switch. */
  private static final String PUMP =
      """
      {plant: {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: u}}, initial: [1, 0], cost: 0.5*(1 - u) + abs(u - x), effort: 0.5, outputs: {power: u}%s}""";

  private static String exponential(String features) {
    return ", controller: {family: exponential, features: [" + features + "]}";
  }

  /** The chance that the first class's stored law takes its second action. */
  private static double chance(Design design, int step, double state) {
    double[] law = new double[2];
    Decider decider = new Decider(design.controller().forClass("first"));
    assertTrue(decider.probabilities(step, new double[] {state}, 0, law));
    return law[1];
  }

  /** The mean action under the stored law of the second class, which are dials. */
  private static double dial(Design design, int step) {
    Controller dials = design.controller().forClass("second");
    return ((GaussianLaw) dials.law()).offset(dials.schedule().lawStep(step), 0);
  }

  /** Nothing has a memory, so each step is a search over the one chance and a closed form. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void agentsWithNoMemoryDoAsWellAsASearchOfAllChances(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int loads = random.nextInt(10, 90);
    double effort = Math.pow(10, random.nextDouble(-2, 0));
    double weight = Math.pow(10, random.nextDouble(0, 3));
    double max = random.nextDouble(0.2, 0.9);
    String rest =
        """
        horizon: 4
        objective:
          - {type: track, output: power, reference: sin(t), weight: %s}
          - {type: limit, output: power, max: %s, risk: expected}
        """
            .formatted(weight, max);
    Design design = design(fleet(LOADS.formatted(effort), loads, DIAL, rest));

    double share = loads / 100.0;
    double dials = 1 - share;
    double cost = 0;
    for (int t = 0; t < 4; t++) {
      double least = Double.POSITIVE_INFINITY;
      for (double on = 1e-9; on < 1; on += 1e-4) {
        double unpriced = 2 * share * on + dials;
        double total =
            Math.min(max, (unpriced + dials * weight * Math.sin(t)) / (1 + dials * weight));
        double divergence = on * Math.log(2 * on) + (1 - on) * Math.log(2 - 2 * on);
        least =
            Math.min(
                least,
                share * (effort * divergence - on)
                    + Math.pow(total - unpriced, 2) / (2 * dials)
                    + weight * Math.pow(total - Math.sin(t), 2) / 2);
      }
      cost += least;
      double stored = 2 * share * chance(design, t, 1) + dials * dial(design, t);
      assertEquals(stored, series(design.solution(), "power")[t] / 100, 1e-6);
      assertTrue(stored <= 1.001 * max);
    }
    // The promise is 0.1%, and rewards may cancel costs that have a size of about 1.
    assertEquals(cost, design.cost(), 1e-3 * Math.max(1, Math.abs(cost)));
    assertTrue((double) requireNonNull(design.solution().figures().get("bound")) <= cost);
  }

  /** A feature for each state can give any law, so the convex design is the judge. */
  @ParameterizedTest
  @ValueSource(strings = {"8", "3\nthen: repeat", "3\nthen: hold", "infinite"})
  void aFeatureForEachStateGivesTheFreeOptimum(String horizon) {
    String rest =
        """
            third: {agents: 50, scenario: %s}
        horizon: %s
        objective:
          - {type: track, output: power, reference: 0.5 + %s, weight: 20}
          - {type: limit, output: x, max: 0.45, risk: expected}
        """
            .formatted(PUMP.formatted(""), horizon, horizon.equals("infinite") ? 0 : "0.2*cos(t)");

    double free = design(fleet(PUMP.formatted(""), 60, STORE, rest)).cost();
    double featured =
        design(fleet(PUMP.formatted(exponential("u*x, u*(1 - x)")), 60, STORE, rest)).cost();

    // Each design may be 0.1% off.
    assertEquals(free, featured, 2e-3 * free);
  }

  /** The stored laws are run as agents run them, through their lead-in and many cycles. */
  @ParameterizedTest
  @ValueSource(strings = {"repeat", "hold"})
  void aLawThatNamesTimeKeepsItsLimitForEver(String then) {
    String rest =
        "horizon: 3\nthen: %s\nobjective: {type: limit, output: power, max: 0.2 + 0.1*t, risk: expected}";
    Design design =
        design(
            fleet(PUMP.formatted(exponential("u, u*x*(t == 1)")), 60, DIAL, rest.formatted(then)));

    double on = 0;
    for (int step = 0; step < 200; step++) {
      int t = then.equals("repeat") ? step % 3 : Math.min(step, 2);
      on = on * chance(design, step, 1) + (1 - on) * chance(design, step, 0);
      double used = (0.6 * on + 0.4 * dial(design, step)) / (0.2 + 0.1 * t);
      assertTrue(used > 0.99 && used <= 1.001, "it uses " + used + " at step " + step);
    }
  }

  /** The total is a binomial plus a normal, so the chance of passing the limit is known exactly. */
  @Test
  void aLimitLeavesTheMarginThatItsRiskNeeds() {
    String loads = LOADS.formatted(1).replace("u*size", "u");
    String rest =
        "horizon: 1\nobjective: {type: limit, output: power, total: true, max: 40, risk: 0.02}";
    Design design = design(fleet(loads, 90, DIAL, rest));

    BinomialDistribution on = BinomialDistribution.of(90, chance(design, 0, 1));
    NormalDistribution dials = NormalDistribution.of(10 * dial(design, 0), Math.sqrt(10));
    double risk = 0;
    for (int count = 0; count <= 90; count++)
      risk += on.probability(count) * dials.survivalProbability(40 - count);
    assertTrue(risk <= 0.02 && risk > 0.002, "the risk is " + risk);
  }

  /** With one weight for both sizes, 48% of all agents give 0.96. A free law needs only 0.84. */
  @Test
  void limitsThatTheFeaturesCannotKeepAreRefusedWithOnesThatTheyCan() {
    String yaml =
        fleet(
            LOADS.formatted(1).replace("outputs: {", "outputs: {running: u, "),
            60,
            DIAL.replace("power: u", "power: 0, running: 0"),
            """
            horizon: 2
            objective:
              - {type: limit, output: running, min: %s, risk: expected}
              - {type: limit, output: power, max: %s, risk: expected}
            """);

    String message = refusal(yaml.formatted(0.48, 0.9));

    assertTrue(message.contains("no weights were found") && message.contains("Add features"));
    Matcher min = Pattern.compile("lower \\S+ to ([0-9.]*[0-9])").matcher(message);
    Matcher max = Pattern.compile("raise \\S+ to ([0-9.]*[0-9])").matcher(message);
    double floor = min.find() ? Double.parseDouble(min.group(1)) : 0.48;
    double ceiling = max.find() ? Double.parseDouble(max.group(1)) : 0.9;
    assertEquals(2 * floor, ceiling, 0.01);
    double on = 0.6 * chance(design(yaml.formatted(floor, ceiling)), 0, 1);
    assertTrue(on >= 0.999 * floor && 2 * on <= 1.001 * ceiling);
    assertRefused(yaml.formatted(0.48, 0.8), "no law was found");
  }

  /**
   * At a low effort the best law for the free fleet's prices rules an action out, and the dials can
   * make up for that only at a great cost. The same fleet with no dials is the judge.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void dialsThatHardlyHelpLeaveTheLimitToTheWeights(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String chain =
        String.format(
            Locale.ROOT,
            """
            {plant: {type: equations, state: {s: {range: [0, 3], points: 4}}, action: {u: {values: [0, 1]}}, next: {s: {mean: 0.5*s + u + 0.3, std: 0.5}}}, effort: 0.01, cost: sin(%f*s + %f*u) - 0.5*u, outputs: {power: u}%s}""",
            random.nextDouble(9),
            random.nextDouble(9),
            exponential("u"));
    String rest =
        "horizon: 5\nobjective: {type: limit, output: power, min: 0.1, max: 0.26 + 0.15*cos(t), risk: expected}";
    String idle =
        "{plant: {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: u}}, outputs: {power: 0}}";

    double mixed =
        design(fleet(chain, 60, DIAL.replace("power: u", "power: 0.001*(u - 1)"), rest)).cost();

    // The costs are sines, so one step's has a size of about 1, and a design may be 0.1% off.
    assertTrue(mixed <= design(fleet(chain, 60, idle, rest)).cost() + 5e-3, "it costs " + mixed);
  }

  @Test
  void anOutputThatCurvesBetweenAGaussianActionsPointsNeedsMoreOfThem() {
    String heaters =
        """
        {plant: {type: equations, state: {temp: {range: [14, 26], points: 25}}, action: {heat: {range: [0, 3], points: %d}}, next: {temp: {mean: temp + 0.1*(10 - temp) + 0.8*heat, std: 0.4}}}, initial: {normal: {temp: {mean: 18, std: 1}}}, ideal: {state: {normal: {temp: {mean: 20, std: 1}}}}, effort: 0.5, outputs: {power: sqrt(heat)}, controller: {family: gaussian, features: [temp]}}""";
    String rest = "horizon: 3\nobjective: {type: limit, output: power, max: 0.9, risk: expected}";

    assertRefused(fleet(heaters.formatted(4), 90, DIAL, rest), "too far apart", "above its plan");
    Design design = design(fleet(heaters.formatted(61), 90, DIAL, rest));
    assertEquals(90, series(design.solution(), "power")[0], 0.09);
  }
}
