package dev.formiga.control.solve.parametric;

import static dev.formiga.control.Chains.normalized;

import dev.formiga.runtime.law.FiniteSampler;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A small random Markov scenario, and its cost under any law by listing every path. */
final class Paths {
  static final int STATES = 4;
  static final int ACTIONS = 3;
  static final double EFFORT = 0.7;

  private final double[][][] moves = new double[ACTIONS][STATES][];
  private final double[] idealState;
  private final double[] idealAction;
  private final double[] initial;

  /** c_t(·|x). */
  interface Policy {
    double[] at(int t, int x);
  }

  Paths(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (double[][] matrix : moves) Arrays.setAll(matrix, x -> draw(random, STATES));
    idealState = draw(random, STATES);
    idealAction = draw(random, ACTIONS);
    initial = draw(random, STATES);
  }

  private static double[] draw(SplittableRandom random, int n) {
    return normalized(random.doubles(n, -2, 2).map(Math::exp).toArray());
  }

  static Policy of(FiniteSampler sampler, int steps) {
    return (t, x) -> {
      double[] law = new double[ACTIONS];
      if (!sampler.probabilities(t % steps, new double[] {x}, law))
        throw new AssertionError("no law at " + x);
      return law;
    };
  }

  double idealAction(int u) {
    return idealAction[u];
  }

  String yaml(String horizon, String controller) {
    return """
        plant:
          type: markov
          states: [p, q, r, s]
          actions: [a, b, c]
          transitions: {a: %s, b: %s, c: %s}
        ideal: {state: %s, action: %s}
        initial: %s
        effort: %s
        horizon: %s
        controller: %s
        """
        .formatted(
            Arrays.deepToString(moves[0]),
            Arrays.deepToString(moves[1]),
            Arrays.deepToString(moves[2]),
            Arrays.toString(idealState),
            Arrays.toString(idealAction),
            Arrays.toString(initial),
            EFFORT,
            horizon,
            controller);
  }

  double cost(Policy policy, int horizon) {
    double sum = 0;
    for (int x = 0; x < STATES; x++) sum += initial[x] * from(policy, 0, horizon, x, 0);
    return sum;
  }

  private double from(Policy policy, int t, int horizon, int x, double sofar) {
    if (t == horizon) return sofar;
    double[] law = policy.at(t, x);
    double sum = 0;
    for (int u = 0; u < ACTIONS; u++) {
      for (int y = 0; y < STATES && law[u] > 0; y++) {
        sum +=
            law[u] * moves[u][x][y] * from(policy, t + 1, horizon, y, sofar + price(law, x, u, y));
      }
    }
    return sum;
  }

  /**
   * The cost of step 3,000. Every move has a chance of 0.005 or more, so the start is forgotten.
   */
  double rate(Policy policy) {
    double[][] laws = new double[STATES][];
    Arrays.setAll(laws, x -> policy.at(0, x));
    double[] marginal = initial;
    double cost = 0;
    for (int t = 1; t <= 3000; t++) {
      double[] next = new double[STATES];
      for (int i = 0; i < STATES * ACTIONS * STATES; i++) {
        int x = i % STATES;
        int y = i / STATES % STATES;
        int u = i / STATES / STATES;
        double chance = marginal[x] * laws[x][u] * moves[u][x][y];
        next[y] += chance;
        if (t == 3000 && chance > 0) cost += chance * price(laws[x], x, u, y);
      }
      marginal = next;
    }
    return cost;
  }

  private double price(double[] law, int x, int u, int y) {
    return Math.log(moves[u][x][y] / idealState[y]) + EFFORT * Math.log(law[u] / idealAction[u]);
  }
}
