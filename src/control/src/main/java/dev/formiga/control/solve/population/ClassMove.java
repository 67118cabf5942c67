package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.finite.BellmanBackup;
import dev.formiga.control.solve.finite.LawSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One class's move from a step to the next. Tables over pairs are laid out as [u][x]. The arrays
 * are shared: do not change them.
 *
 * @param logIdeal ln C(u|x)
 * @param pairCost the agent's own cost of each pair, or null if there is none
 * @param stateCost its own cost of arriving at each state, which is +∞ where that is forbidden
 * @param statistics what each term measures
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ClassMove(
    Kernel kernel,
    double[][] logIdeal,
    double @Nullable [][] pairCost,
    double[] stateCost,
    List<Statistic> statistics) {
  /** The recursion at one effort, with the scratch space that prices need. It serves one thread. */
  static final class Recursion {
    private final BellmanBackup backup;
    private final double effort;
    private final double[][] base;
    private final double[] arrival;

    Recursion(ClassProblem problem, int states, double effort) {
      this.effort = effort;
      backup = new BellmanBackup(states, effort, problem.projection());
      base = new double[problem.mdp().actions()][states];
      arrival = new double[states];
    }

    /** Computes V from V' = {@code next}, when agents also pay each term's prices. */
    void backup(ClassMove move, double[][] prices, double[] next, double[] value, LawSink sink) {
      System.arraycopy(move.stateCost, 0, arrival, 0, arrival.length);
      boolean chargesPairs = move.pairCost != null;
      for (int k = 0; k < prices.length; k++) {
        if (prices[k].length == 0) continue;
        move.statistics.get(k).chargeStates(prices[k], arrival);
        chargesPairs |= move.statistics.get(k).isOnPairs();
      }
      backup.run(
          move.kernel,
          chargesPairs ? tiltedIdeal(move, prices) : move.logIdeal,
          arrival,
          next,
          value,
          sink);
    }

    /** ln C − (own cost + prices)/effort. */
    private double[][] tiltedIdeal(ClassMove move, double[][] prices) {
      for (int u = 0; u < base.length; u++) {
        if (move.pairCost == null)
          System.arraycopy(move.logIdeal[u], 0, base[u], 0, arrival.length);
        else Vectors.combine(move.logIdeal[u], -1 / effort, move.pairCost[u], base[u]);
      }
      for (int k = 0; k < prices.length; k++) {
        if (prices[k].length > 0) move.statistics.get(k).chargePairs(prices[k], -1 / effort, base);
      }
      return base;
    }
  }

  /** Whether neither the ideal nor the agent's own cost forbids a pair. */
  boolean allows(int state, int action) {
    return logIdeal[action][state] > Double.NEGATIVE_INFINITY
        && (pairCost == null || pairCost[action][state] < Double.POSITIVE_INFINITY);
  }

  /** The least and the greatest finite cost that an agent may pay of its own on this move. */
  double[] costRange() {
    double[] pairs = pairCost == null ? new double[2] : finiteRange(pairCost);
    double[] states = finiteRange(stateCost);
    return new double[] {pairs[0] + states[0], pairs[1] + states[1]};
  }

  private static double[] finiteRange(double[]... rows) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (double[] row : rows) {
      for (double cost : row) {
        if (cost < least) least = cost;
        if (cost > most && cost < Double.POSITIVE_INFINITY) most = cost;
      }
    }
    return least <= most ? new double[] {least, most} : new double[2];
  }

  /** The expected own cost, given the mass of each pair and of each state at the move's end. */
  double ownCost(double[][] flow, double[] arrived) {
    double sum = Vectors.expectation(arrived, stateCost);
    for (int u = 0; pairCost != null && u < flow.length; u++)
      sum += Vectors.expectation(flow[u], pairCost[u]);
    return sum;
  }
}
