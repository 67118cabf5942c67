package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.run.CountSampler;

/**
 * Splits the agents of one state after another among its successors. Each move's probability and
 * cost are summed over the actions that lead to it. It serves one thread.
 */
final class SuccessorSplit {
  private final StepContext step;
  private final SuccessorTable table;
  private final FiniteStageCost stageCost;
  private final boolean chargesMoves;

  /** How many agents are expected to take each action, over all the states so far. */
  private final double[] expected;

  // The present state's successors, and the cost of each action there.
  private SuccessorTable.Successors successors;
  private final double[] actionCosts;

  // By successor: its probability, that times the cost and its square, and the agents drawn.
  private final double[] weights;
  private final double[] sums;
  private final double[] squares;
  private final int[] counts;

  SuccessorSplit(StepContext step, SuccessorTable table) {
    this.step = step;
    this.table = table;
    stageCost = step.model().stageCost;
    chargesMoves = step.charged && stageCost.chargesMoves();
    expected = new double[table.actions];
    successors = table.rows[0];
    actionCosts = new double[table.actions];
    weights = new double[table.width];
    sums = new double[table.width];
    squares = new double[table.width];
    counts = new int[table.width];
  }

  /** Turns to a state that holds some agents, whose actions have the given probabilities. */
  void begin(int x, double agents, double[] byAction) {
    successors = table.rows[x];
    chargeActions(x, agents, byAction);
    weigh(byAction);
  }

  private void chargeActions(int x, double agents, double[] byAction) {
    for (int u = 0; u < expected.length; u++) {
      expected[u] += agents * byAction[u];
      actionCosts[u] =
          step.charged && byAction[u] > 0 ? step.model().actionCost(x, u, byAction[u]) : 0;
    }
  }

  private void weigh(double[] byAction) {
    double[] byMove = successors.probabilities();
    double[] logs = successors.logs();
    int width = successors.next().length;
    for (int entry = 0; entry < width; entry++) {
      double total = 0;
      double sum = 0;
      double square = 0;
      for (int u = 0, at = entry; at < logs.length; u++, at += width) {
        double weight = byAction[u] * byMove[at];
        if (weight == 0) continue; // Its cost may be infinite.
        double cost = chargesMoves ? actionCosts[u] + logs[at] : actionCosts[u];
        total += weight;
        sum += weight * cost;
        square += weight * cost * cost;
      }
      weights[entry] = total;
      sums[entry] = sum;
      squares[entry] = square;
    }
  }

  /** Draws how many of some agents reach each successor. */
  void drawCounts(int agents, Noise noise) {
    CountSampler.multinomial(agents, weights, successors.next().length, noise, counts);
  }

  /** Adds one more agent to the counts, and returns the state that it reaches. */
  int drawOne(Noise noise) {
    double left = noise.nextDouble();
    int reached = 0;
    for (int entry = 0; entry < successors.next().length && left >= 0; entry++) {
      if (weights[entry] > 0) reached = entry;
      left -= weights[entry];
    }
    counts[reached]++;
    return successors.next()[reached];
  }

  /**
   * Adds the flow to each successor. It is charged the mean cost of its actions, plus the cost of
   * the state that it reaches.
   */
  void addFlows(int position, Flows flows) {
    int[] next = successors.next();
    for (int entry = 0; entry < next.length; entry++) {
      if (counts[entry] == 0) continue;
      double arrival = chargesMoves ? stageCost.stateCost(next[entry]) : 0;
      double share = 1 / weights[entry];
      double mean = sums[entry] * share;
      flows.add(
          position,
          next[entry],
          counts[entry],
          mean + arrival,
          squares[entry] * share + arrival * (2 * mean + arrival));
    }
  }

  /** Adds the actions that are expected of the agents in all the states so far. */
  void addActions(Flows flows) {
    for (int u = 0; u < expected.length; u++) flows.actions[u] += expected[u];
  }
}
