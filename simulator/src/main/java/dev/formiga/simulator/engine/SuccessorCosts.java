package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.simulator.context.StepContext;

/**
 * The probability and cost of each move out of one state, summed over the actions that lead to it.
 * It serves one thread.
 */
final class SuccessorCosts {
  /** The probability of each of the state's successors. */
  final double[] weights;

  private final double[] sums;
  private final double[] squares;
  private final FiniteStageCost stageCost;
  private final boolean chargesMoves;

  SuccessorCosts(StepContext step, int width) {
    weights = new double[width];
    sums = new double[width];
    squares = new double[width];
    stageCost = step.model().stageCost;
    chargesMoves = step.charged && stageCost.chargesMoves();
  }

  /**
   * Sums each successor's probability, cost and squared cost over the actions, which have the given
   * probabilities and costs.
   */
  void weigh(SuccessorTable.Successors successors, double[] byAction, double[] actionCosts) {
    double[] byMove = successors.probabilities();
    int width = successors.next().length;
    double[] logs = successors.logs();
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

  /** Draws one agent's successor by the weights, and returns its entry. */
  int draw(SuccessorTable.Successors successors, Noise noise) {
    double left = noise.nextDouble();
    int reached = 0;
    for (int entry = 0; entry < successors.next().length && left >= 0; entry++) {
      if (weights[entry] > 0) reached = entry;
      left -= weights[entry];
    }
    return reached;
  }

  /**
   * Adds the flow to one successor. It is charged the mean cost of its actions, plus the cost of
   * the state that it reaches.
   */
  void flow(SuccessorTable.Successors successors, int entry, int position, int count, Flows flows) {
    if (count == 0) return;
    int next = successors.next()[entry];
    double arrival = chargesMoves ? stageCost.stateCost(next) : 0;
    double share = 1 / weights[entry];
    double mean = sums[entry] * share;
    flows.add(
        position,
        next,
        count,
        mean + arrival,
        squares[entry] * share + arrival * (2 * mean + arrival));
  }
}
