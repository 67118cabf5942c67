package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.FiniteStageCost;
import dev.formiga.simulator.context.StepContext;

/** The moves out of one state, summed over the actions that lead to each. For one thread. */
final class SuccessorCosts {
  /** By entry of the fan. */
  final double[] weights;

  private final double[] sums;
  private final double[] squares;
  private final FiniteStageCost tariff;
  private final boolean judged;

  SuccessorCosts(StepContext stage, int width) {
    weights = new double[width];
    sums = new double[width];
    squares = new double[width];
    tariff = stage.tariff();
    judged = stage.charged && tariff.judgesMoves;
  }

  /**
   * Sums each entry's weight, cost and squared cost. An action and entry weigh {@code byAction}
   * times {@code byMove}, which is laid out as the fan's chances.
   */
  void weigh(
      SuccessorTable.Successors fan,
      double[] byAction,
      double[] byMove,
      double[] efforts,
      int offset) {
    int width = fan.next().length;
    double[] logs = fan.logs();
    for (int entry = 0; entry < width; entry++) {
      double total = 0;
      double sum = 0;
      double square = 0;
      for (int u = 0, at = entry; at < logs.length; u++, at += width) {
        double weight = byAction[u] * byMove[at];
        if (weight == 0) continue; // its cost may be infinite
        double cost = judged ? efforts[offset + u] + logs[at] : efforts[offset + u];
        total += weight;
        sum += weight * cost;
        square += weight * cost * cost;
      }
      weights[entry] = total;
      sums[entry] = sum;
      squares[entry] = square;
    }
  }

  /** Adds the flow to one entry, charged the mean over its actions, and the cost of arriving. */
  void flow(SuccessorTable.Successors fan, int entry, int place, int count, Flows flows) {
    if (count == 0) return;
    int next = fan.next()[entry];
    double arrival = judged ? tariff.stateCost(next) : 0;
    double share = 1 / weights[entry];
    double mean = sums[entry] * share;
    flows.add(
        place,
        next,
        count,
        mean + arrival,
        squares[entry] * share + arrival * (2 * mean + arrival));
  }
}
