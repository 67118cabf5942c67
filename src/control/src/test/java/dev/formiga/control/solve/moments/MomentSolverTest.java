package dev.formiga.control.solve.moments;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.Designs.refusal;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentSolverTest {
  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  /** The next state is the action plus noise, and the ideal action is Normal(1, 1). */
  private static final String MEMORYLESS =
      """
      plant: {type: linear, states: [x], actions: [u], A: [[0]], B: [[1]], noise: [[0.25]]}
      ideal: {action: {mean: [1], covariance: [[1]]}}
      swarm: {agents: 100}
      outputs: {power: u}
      """;

  /** Each agent wants x near 2, and holding it there takes a u of 0.8. */
  private static final String ROOMS =
      """
      plant: {type: linear, states: [x], actions: [u], A: [[0.8]], B: [[0.5]], noise: [[0.04]]}
      initial: {mean: [0], covariance: [[0.25]]}
      ideal: {action: {covariance: [[1]]}}
      cost: (x - 2)^2
      swarm: {agents: 100}
      outputs: {power: u}
      """;

  private static Solution solve(String yaml) {
    return design(yaml).solution();
  }

  private static double[] meanPower(Solution solution, int agents) {
    return Arrays.stream(solution.planned().find("power").orElseThrow())
        .map(total -> total / agents)
        .toArray();
  }

  private static double figure(Solution solution, String name) {
    return ((Number) requireNonNull(solution.figures().get(name))).doubleValue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void theMeanPathSolvesADenseProgramAndTheSpreadIsThatOfOneAgent(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int steps = 8;
    SimpleMatrix a = new SimpleMatrix(2, 2, true, random.doubles(4, -0.7, 0.7).toArray());
    SimpleMatrix b = new SimpleMatrix(random.doubles(2, 0.3, 1).toArray());
    double weight = Math.pow(10, random.nextDouble(0, 2));
    String alone =
        """
        plant: {type: linear, A: %s, B: %s, noise: [[0.1, 0], [0, 0.1]]}
        initial: {mean: [1, -1], covariance: [[1, 0], [0, 1]]}
        ideal: {state: {covariance: [[1, 0], [0, 1]]}, action: {covariance: [[1]]}}
        horizon: %d
        outputs: {power: u1}
        """
            .formatted(Arrays.deepToString(a.toArray2()), Arrays.deepToString(b.toArray2()), steps);
    Solution fleet =
        solve(
            alone
                + """
                objective:
                  - {type: track, output: x1, reference: 2*sin(t), weight: %s}
                  - {type: limit, output: power, min: -0.6, max: 0.4, risk: expected}
                """
                    .formatted(weight));

    // The mean state is free + response·u, so the cost is uᵀHu/2 + gᵀu over a box.
    SimpleMatrix h = SimpleMatrix.identity(steps);
    SimpleMatrix g = new SimpleMatrix(steps, 1);
    SimpleMatrix free = new SimpleMatrix(new double[] {1, -1});
    SimpleMatrix response = new SimpleMatrix(2, steps);
    for (int t = 0; t < steps; t++) {
      free = a.mult(free);
      response = a.mult(response);
      response.insertIntoThis(0, t, b);
      SimpleMatrix tracked = response.getRow(0).transpose();
      h =
          h.plus(response.transpose().mult(response))
              .plus(weight, tracked.mult(tracked.transpose()));
      g = g.plus(response.transpose().mult(free));
      g = g.plus(weight * (free.get(0) - 2 * Math.sin(t + 1)), tracked);
    }
    SimpleMatrix u = new SimpleMatrix(steps, 1);
    for (int k = 0; k < 500 * steps; k++) {
      int t = k % steps;
      double best = u.get(t) - (h.getRow(t).dot(u) + g.get(t)) / h.get(t, t);
      u.set(t, Math.max(-0.6, Math.min(0.4, best)));
    }

    // A plan may pass the limit by 0.1% of 0.4, and the other actions then make up for it.
    assertArrayEquals(u.getDDRM().data, meanPower(fleet, 1), 1e-3);
    assertEquals(fleet.cost(), figure(fleet, "bound"), 1e-3 * fleet.cost());
    GaussianLaw own = (GaussianLaw) solve(alone).law();
    GaussianLaw law = (GaussianLaw) fleet.law();
    for (int t = 0; t < steps; t++) {
      assertEquals(own.gain(t, 0, 1), law.gain(t, 0, 1), 1e-9);
      assertEquals(own.covariance(t, 0, 0), law.covariance(t, 0, 0), 1e-9);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"12", "infinite", "4\nthen: repeat", "4\nthen: hold"})
  void theExactChanceIsWithinTheRiskAndTheMarginIsNotWasteful(String horizon) {
    Design design =
        Synthesizer.synthesize(
            Scenario.parse(
                ROOMS
                    + "objective: {type: limit, output: power, max: 60, total: true, risk: 0.05}\n"
                    + "simulation: {steps: 12}\nhorizon: "
                    + horizon));
    GaussianLaw law = (GaussianLaw) design.solution().law();
    Schedule schedule = design.controller().schedule();

    double mean = 0;
    double variance = 0.25;
    double most = 0;
    for (int t = 0; t < (schedule.ends() ? 12 : 400); t++) {
      int step = schedule.lawStep(t);
      double gain = law.gain(step, 0, 0);
      double action = gain * mean + law.offset(step, 0);
      double std = Math.sqrt((gain * gain * variance + law.covariance(step, 0, 0)) / 100);
      if (!schedule.isEndless() || t > 100)
        most = Math.max(most, NORMAL.survivalProbability((0.6 - action) / std));
      mean = 0.8 * mean + 0.5 * action;
      variance = Math.pow(0.8 + 0.5 * gain, 2) * variance + law.covariance(step, 0, 0) / 4 + 0.04;
    }
    assertTrue(most <= 0.05 / 12 && most > 0.05 / 12 / 2, "a chance of " + most);
  }

  @Test
  void theLongRunHasTheCheapestEquilibrium() {
    Solution held =
        solve(
            ROOMS
                + "horizon: infinite\nobjective: {type: track, output: u, reference: 0, weight: 6}");

    // At rest x = 2.5·u, and u minimises (2.5·u − 2)² + u²/2 + 3·u².
    assertEquals(10 / 19.5, meanPower(held, 100)[0], 1e-4);
    double loop = 0.8 + 0.5 * ((GaussianLaw) held.law()).gain(0, 0, 0);
    assertEquals(1 / (1 - loop), figure(held, "relaxation_steps"), 1e-9);
  }

  @Test
  void aLimitOnASquareNarrowsTheDraws() {
    Solution solution =
        solve(
            MEMORYLESS
                + "horizon: 2\nobjective: {type: limit, output: u^2, max: 0.75, risk: expected}");

    // At a price p, both the mean and the variance are v = 1/(1 + 2p), and v² + v = 0.75.
    GaussianLaw law = (GaussianLaw) solution.law();
    assertEquals(0.5, law.offset(0, 0), 1e-3);
    assertEquals(0.5, law.covariance(0, 0, 0), 1e-3);
    assertEquals(Math.log(2) - 0.25, figure(solution, "bound"), 1e-3);
  }

  @Test
  void aLimitOnTheShareInARegionHolds() {
    GaussianLaw law =
        (GaussianLaw)
            solve(
                    MEMORYLESS
                        + "horizon: 1\nobjective: {type: limit, output: x > 1, max: 0.1, risk: expected}")
                .law();

    double std = Math.sqrt(law.covariance(0, 0, 0) + 0.25);
    // The share is corrected by 16,384 points, whose standard error is 0.3/128.
    assertEquals(0.1, NORMAL.survivalProbability((1 - law.offset(0, 0)) / std), 4 * 0.3 / 128);
    assertTrue(law.covariance(0, 0, 0) < 0.9, "narrower draws are part of the cheapest way");
  }

  @Test
  void aConditionTooRareForTheSampleStillKeepsItsRisk() {
    String yaml =
        MEMORYLESS
            + "horizon: 4\nobjective: {type: limit, output: x > 4.5, max: %s, total: true, risk: 0.001}";
    Matcher advice = Pattern.compile("max to ([\\d.]+\\d)").matcher(refusal(yaml.formatted(0.5)));
    assertTrue(advice.find());
    GaussianLaw law = (GaussianLaw) solve(yaml.formatted(advice.group(1))).law();

    double std = Math.sqrt(law.covariance(0, 0, 0) + 0.25);
    double share = NORMAL.survivalProbability((4.5 - law.offset(0, 0)) / std);
    int most = (int) Double.parseDouble(advice.group(1));
    assertTrue(BinomialDistribution.of(100, share).survivalProbability(most) <= 0.001 / 4);
  }

  @Test
  void aClampedLawIsTheBestNormalThatABruteSearchFinds() {
    Solution solution =
        solve(
            """
            plant:
              type: equations
              state: {x: {range: [-5, 5]}}
              action: {u: {range: [0, 1]}}
              next: {x: {mean: u, std: 0.1}}
            initial: {normal: {x: {mean: 0, std: 0.1}}}
            ideal: {action: {normal: {u: {mean: 0.5, std: 0.5}}}}
            controller: {family: affine}
            swarm: {agents: 100000}
            horizon: 1
            objective: {type: track, output: u, reference: 0, weight: 40}
            """);

    double best = Double.POSITIVE_INFINITY;
    for (double mean = -1; mean < 0.5; mean += 0.005) {
      for (double std = 0.1; std < 1; std += 0.005) {
        double clamped = std * (excess(-mean / std) - excess((1 - mean) / std));
        double divergence = 2 * (std * std + Math.pow(mean - 0.5, 2)) - 0.5 - Math.log(2 * std);
        best = Math.min(best, divergence + 20 * clamped * clamped);
      }
    }
    // The price is about 5, and the sample's mean has a standard error of 0.2/512.
    assertEquals(best, solution.cost(), 4 * 5 * 0.2 / 512);
    assertFalse(solution.figures().containsKey("bound"));
  }

  /** E[max(Z − z, 0)] for a standard normal Z. */
  private static double excess(double z) {
    return NORMAL.density(z) - z * NORMAL.survivalProbability(z);
  }

  @Test
  void aFineGridPlansTheSameOutput() {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {range: [-3, 5], points: 81}}
          action: {u: {range: [-4, 4], points: 33}}
          next: {x: {mean: 0.8*x + 0.5*u - 0.05*sin(x), std: 0.2}}
        initial: {normal: {x: {mean: 0, std: 0.4}}}
        ideal: {action: {normal: {u: {mean: 0, std: 0.7}}}}
        cost: (x - 1.5)^2
        swarm: {agents: 10000}
        horizon: 6
        outputs: {power: u}
        objective: {type: limit, output: power, max: 0.5, risk: expected}
        """;
    Solution onGrid = solve(yaml);
    Solution without = solve(yaml + "controller: {family: affine}");

    // The sample's standard error is 0.7/√80,000 = 0.0025, and the sine is linearized.
    assertArrayEquals(meanPower(onGrid, 10000), meanPower(without, 10000), 0.01);
    assertEquals(onGrid.figures().get("binding_steps"), without.figures().get("binding_steps"));
  }

  @Test
  void classesPayOnePrice() {
    Scenario one = Scenario.parse(MEMORYLESS + "horizon: 1\ncost: 0");
    Design design =
        Synthesizer.synthesize(
            Scenario.fleet()
                .horizon(1)
                .agentClass("willing", one, 300)
                .agentClass("stiff", one.toBuilder().effort(4).build(), 100)
                .objective(terms -> terms.track("power", "0", 2))
                .build());

    // Each mean is 1 − p/effort, with p = 2·(1 − 0.75·p − 0.25·p/4).
    double price = 2 / 2.625;
    assertEquals(1 - price, offset(design, "willing"), 1e-6);
    assertEquals(1 - price / 4, offset(design, "stiff"), 1e-6);
  }

  private static double offset(Design design, String name) {
    return ((GaussianLaw) design.controller().forClass(name).law()).offset(0, 0);
  }

  @Test
  void aDensityMovesTheMeanAndTheSpread() {
    Solution solution =
        solve(
            MEMORYLESS
                + "horizon: 1\nobjective: {type: density, weight: 9, target: {normal: {x: {mean: 3, std: 0.75}}}}");

    // The slopes by the mean m and by the variance v vanish: (m − 1) + 16·(m − 3) = 0, and
    // 1 − 1/v + 16 − 9/(v + 0.25) = 0.
    GaussianLaw law = (GaussianLaw) solution.law();
    assertEquals(49 / 17.0, law.offset(0, 0), 1e-6);
    assertEquals((5.75 + Math.sqrt(5.75 * 5.75 + 17)) / 34, law.covariance(0, 0, 0), 1e-3);
  }

  @Test
  void aTiltShiftsTheStoredLawByItsCovarianceWithinThreeStds() throws IOException {
    Controller designed =
        design(ROOMS + "horizon: 2\nobjective: {type: limit, output: 4*u, max: 2}").controller();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    designed.write(file);
    Decider decider = new Decider(Controller.load("law.fpc", file.toByteArray()));
    double variance = ((GaussianLaw) designed.law()).covariance(1, 0, 0);

    double[] zetas = {0, 0.1, -1e30};
    double[][] actions = new double[zetas.length][1];
    for (int i = 0; i < zetas.length; i++)
      assertTrue(
          decider.decide(1, new double[] {1}, zetas[i], new SplittableRandom(1), actions[i]));
    assertEquals(0.1 * 4 * variance, actions[1][0] - actions[0][0], 1e-12);
    assertEquals(-3 * Math.sqrt(variance), actions[2][0] - actions[0][0], 1e-12);
    assertFalse(
        decider.decide(1, new double[] {1}, Double.NaN, new SplittableRandom(1), actions[0]));
  }

  /** Holding x1 at each step takes actions that triple and change sign from step to step. */
  @Test
  void anOutputThatCannotBeHeldStablyGetsNoFeedback() {
    Solution solution =
        solve(
            """
            plant: {type: linear, A: [[0.5, 3], [0, 0]], B: [[1], [1]], noise: [[0.01, 0], [0, 0.01]]}
            ideal: {action: {covariance: [[1]]}}
            swarm: {agents: 1000}
            horizon: 12
            objective: {type: track, output: x1, reference: 1, weight: 10}
            """);

    assertNull(solution.tilt());
    assertTrue(solution.notes().toString().contains("run away"), solution.notes().toString());
  }

  @Test
  void featuresGiveTheSameLaw() {
    String yaml = ROOMS + "horizon: 3\nobjective: {type: limit, output: u, max: 0.5}\n";
    Law inState = solve(yaml).law();
    Law inFeatures = solve(yaml + "controller: {family: gaussian, features: [2*x + 1]}").law();

    double[] state = {0.7};
    assertArrayEquals(inState.meanAction(1, state), inFeatures.meanAction(1, state), 1e-9);
  }

  @Test
  void limitsThatConflictNameOnesThatCanBeMet() {
    String yaml =
        ROOMS
            + """
            horizon: 4
            objective:
              - {type: limit, output: u, max: %s}
              - {type: limit, output: x, min: %s, from: 2}
            """;
    String message = refusal(yaml.formatted(0.5, 2));
    Matcher advice =
        Pattern.compile("max to ([\\d.]+), and .*min to ([\\d.]+\\d)").matcher(message);

    assertTrue(advice.find(), message);
    double most = Double.parseDouble(advice.group(1));
    assertTrue(meanPower(solve(yaml.formatted(most, advice.group(2))), 100)[0] < most);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: congestion, per: x}                        | output: x > 2
          {type: limit, per: x, max: 1}                     | output: x > 2
          {type: traffic}                                   | on a map
          {type: limit, output: [1, 2], max: 1}             | states are continuous
          {type: limit, output: sqrt(x), max: 1}            | not finite for some agents
          {type: density}                                   | has no target
          {type: density, target: {normal: {x: {mean: x, std: 1}}}} | takes only normal
          {type: density, over: y, target: {normal: {x: {mean: 0, std: 1}}}} | Name each once
          """)
  void whatMakesNoSenseIsRefused(String term, String reason) {
    assertRefused(ROOMS + "horizon: 2\nobjective: " + term, reason);
  }
}
