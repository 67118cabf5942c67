package dev.formiga.control.model;

import static dev.formiga.control.Chains.distribution;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Designs;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A cost in Java, in each finite design, against sums over every path. */
class CostTest {
  private static final int STEPS = 3;
  private static final double EFFORT = 0.7;

  /** It takes both signs, and depends on the step, the state and the action. */
  private static double price(int t, double x, double u) {
    return 2 * Math.sin(1 + t + 2 * x + 3 * u + x * u) - 0.5;
  }

  private static final Cost PRICE =
      (t, points, actions, costs) ->
          Arrays.setAll(costs, i -> price(t, points.state[0][i], actions[0][i]));

  private static final String COIN =
      Chains.plant(new double[][][] {{{0.5, 0.5}, {0.5, 0.5}}, {{0.5, 0.5}, {0.5, 0.5}}});

  private static Design design(String yaml, Cost cost) {
    return Synthesizer.synthesize(Scenario.parse(yaml).toBuilder().cost(cost).build());
  }

  /** A random chain with two actions and a uniform ideal action. */
  private static final class Chain {
    final double[][][] s;
    final double[] initial;

    Chain(long seed) {
      SplittableRandom random = new SplittableRandom(seed);
      s = Chains.random(random, 3, 2, 0.3);
      initial = distribution(random, 3, 0);
    }

    String yaml() {
      return Chains.plant(s)
          + "initial: %s\nhorizon: %d\neffort: %s\n"
              .formatted(Arrays.toString(initial), STEPS, EFFORT);
    }

    /** The expected price and effort over all paths. It also adds up each step's mean state. */
    double enumerate(Design design, double[] meanStates) {
      FiniteSampler law = ((FiniteLaw) design.controller().law()).sampler();
      double sum = 0;
      for (int x = 0; x < initial.length; x++) sum += paths(law, 0, x, initial[x], 0, meanStates);
      return sum;
    }

    private double paths(
        FiniteSampler law, int t, int x, double mass, double paid, double[] means) {
      means[t] += mass * x;
      if (t == STEPS) return mass * paid;
      double[] c = new double[2];
      assertTrue(law.probabilities(t, new double[] {x}, c));
      double sum = 0;
      for (int u = 0; u < 2; u++) {
        double more = paid + price(t, x, u) + EFFORT * Math.log(2 * c[u]);
        for (int y = 0; c[u] > 0 && y < initial.length; y++)
          sum += paths(law, t + 1, y, mass * c[u] * s[u][x][y], more, means);
      }
      return sum;
    }

    /** The least cost from a state, by recursion over the tree of paths. */
    double least(int t, int x) {
      if (t == STEPS) return 0;
      double z = 0;
      for (int u = 0; u < 2; u++) {
        double q = price(t, x, u);
        for (int y = 0; y < initial.length; y++) q += s[u][x][y] * least(t + 1, y);
        z += Math.exp(-q / EFFORT) / 2;
      }
      return -EFFORT * Math.log(z);
    }

    double least() {
      return IntStream.range(0, 3).mapToDouble(x -> initial[x] * least(0, x)).sum();
    }
  }

  @Property(seed = "15", tries = 10)
  void everyFamilyReportsWhatItsPathsCost(@ForAll long seed) {
    Chain chain = new Chain(seed);
    assertEquals(chain.least(), design(chain.yaml(), PRICE).cost(), 1e-6);
    for (String family :
        List.of(
            "",
            "controller: {family: categorical, min: 0.3}",
            "controller: {family: exponential, features: [action]}")) {
      Scenario scenario = Scenario.parse(chain.yaml() + family).toBuilder().cost(PRICE).build();
      Synthesizer synthesizer = new Synthesizer(scenario);
      Design design = synthesizer.solve(Progress.NONE);
      double enumerated = chain.enumerate(design, new double[STEPS + 1]);
      assertEquals(enumerated, design.cost(), 1e-6);
      assertEquals(chain.least(), synthesizer.freeCost(Progress.NONE).orElse(design.cost()), 1e-6);
      PolicyEvaluation evaluation =
          new PolicyEvaluation(
              Synthesizer.coupling(new FiniteMdp(scenario)), (FiniteLaw) design.controller().law());
      for (int t = 0; t < STEPS; t++) evaluation.advance();
      assertEquals(enumerated, evaluation.cost(), 1e-10);
    }
  }

  @Property(seed = "16", tries = 10)
  void anObjectiveAddsItsLossAndKeepsItsBound(@ForAll long seed) {
    Chain chain = new Chain(seed);
    Design design =
        design(
            chain.yaml() + "objective: {type: track, output: state, reference: 1.2, weight: 5}",
            PRICE);
    double[] means = new double[STEPS + 1];
    double cost = chain.enumerate(design, means);
    for (int t = 1; t <= STEPS; t++) cost += 2.5 * (means[t] - 1.2) * (means[t] - 1.2);
    assertEquals(cost, design.cost(), 1e-10);
    double bound = (Double) design.solution().figures().getOrDefault("bound", Double.NaN);
    assertTrue(bound <= cost && bound >= chain.least() - 1e-3 * Math.abs(cost));
    assertEquals(cost, bound, 1e-3 * Math.max(Math.abs(cost), 0.1));
  }

  @Test
  void aConstantIsChargedAsItIsBesideAnIdealState() {
    String yaml = new Chain(1).yaml() + "ideal: {state: [1, 2, 5]}";
    Design plain = Designs.design(yaml);
    Design paid = design(yaml, (t, points, actions, costs) -> Arrays.fill(costs, -10));
    assertEquals(plain.cost() - 10 * STEPS, paid.cost(), 1e-9);
    assertNull(paid.controller().origin(), "a fingerprint would not cover the cost");
  }

  @Test
  void anInfiniteHorizonTakesAStationaryCost() {
    // The actions do not move a coin, so each state is solved alone, and is met half the time.
    double rate = 0;
    for (int x = 0; x < 2; x++)
      rate -= Math.log((Math.exp(-price(0, x, 0)) + Math.exp(-price(0, x, 1))) / 2) / 2;
    String yaml = COIN + "horizon: infinite\n";
    assertEquals(rate, design(yaml, Cost.stationary(PRICE)).cost(), 1e-6);
    String features = "controller: {family: exponential, features: [action, action*state]}";
    assertEquals(rate, design(yaml + features, Cost.stationary(PRICE)).cost(), 1e-5);
    assertRefused(yaml, PRICE, "Cost.stationary");
  }

  @Test
  void aSharedPlantPaysForTheMeanAction() {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {values: [0, 1]}}
          action: {on: {values: [0, 1]}}
          next: {x: {mean: x}}
        swarm: {agents: 4, coupling: shared}
        horizon: 1
        """;
    double least = Double.POSITIVE_INFINITY;
    for (int k = 1; k < 100_000; k++) {
      double p = k / 1e5;
      double divergence = p * Math.log(2 * p) + (1 - p) * Math.log(2 * (1 - p));
      least = Math.min(least, 3 * (p * p + p * (1 - p) / 4) + divergence);
    }
    Cost square =
        (t, points, actions, costs) -> Arrays.setAll(costs, i -> 3 * actions[0][i] * actions[0][i]);
    assertEquals(least, design(yaml, square).cost(), 1e-8);
  }

  @Test
  void whatCannotBeChargedIsRefused() {
    assertRefused(
        COIN + "horizon: 2",
        (t, points, actions, costs) -> costs[1] = Double.NaN,
        "Make it finite");
    assertRefused(
        "plant: {type: linear, A: [[1]], B: [[1]], noise: [[1]]}\nhorizon: 2\nideal: {action: {covariance: [[1]]}}",
        (t, points, actions, costs) -> Arrays.setAll(costs, i -> Math.pow(actions[0][i], 3)),
        "falls without bound");
  }

  private static void assertRefused(String yaml, Cost cost, String words) {
    String message = assertThrows(InputException.class, () -> design(yaml, cost)).getMessage();
    assertTrue(String.valueOf(message).contains(words), message);
  }
}
