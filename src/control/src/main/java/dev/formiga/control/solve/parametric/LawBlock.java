package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.solve.finite.StateBlock;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * A law over a block of consecutive states, as [u][i], so that each loop over the states is short
 * plain arithmetic which the JIT compiler turns into vector instructions. It serves one thread.
 */
final class LawBlock {
  /** A finite stand-in for ln 0, so that an action with no weight adds 0 to a sum, and not NaN. */
  private static final double LOG_OF_ZERO = -1e300;

  private static final int PAIRS = 4096;
  private static final int MIN_STATES = 16;
  private static final int MAX_STATES = 512;

  /** The states that it covers, and c(u|x). */
  final StateBlock states;

  /** First ln C, then ln c wherever c is above 0, and then the excess ln(c/c̃) − D. */
  final double[][] logs;

  /** By state: whether C allows some action. */
  final boolean[] feasible;

  /** By state: D(c ‖ c̃). */
  final double[] divergence;

  /** By state: its weight in the derivatives. */
  final double[] weights;

  private final double[] column;

  LawBlock(int actions, int capacity) {
    states = new StateBlock(actions, capacity);
    logs = new double[actions][capacity];
    feasible = new boolean[capacity];
    divergence = new double[capacity];
    weights = new double[capacity];
    column = new double[capacity];
  }

  /**
   * The states in every block but the last. It depends on the sizes alone, never on the threads.
   */
  static int size(int states, int actions) {
    return Math.min(states, Math.max(MIN_STATES, Math.min(MAX_STATES, PAIRS / actions)));
  }

  /**
   * Makes it stand for the states from {@code from} up to {@code to}, with the row of ln C of each.
   */
  void cover(int from, int to, IntFunction<double[]> logBase) {
    states.cover(from, to);
    for (int start = from, end; start < to; start = end) {
      double[] row = logBase.apply(start);
      end = start + 1;
      while (end < to && logBase.apply(end) == row) end++;
      boolean any = false;
      for (int u = 0; u < row.length; u++) {
        Arrays.fill(logs[u], start - from, end - from, Math.max(row[u], LOG_OF_ZERO));
        any |= row[u] > Double.NEGATIVE_INFINITY;
      }
      Arrays.fill(feasible, start - from, end - from, any);
    }
  }

  /** Takes all the weight from the states that have no allowed action. */
  void clearInfeasible() {
    for (int i = 0; i < states.count(); i++) {
      for (int u = 0; !feasible[i] && u < logs.length; u++) {
        states.law[u][i] = 0;
        logs[u][i] = 0;
      }
    }
  }

  /**
   * Finds each state's divergence from ln c̃, and turns ln c into the excess.
   *
   * @param first the column of {@code logTilted}, which has a row for each action, that belongs to
   *     the block's first state
   */
  void compareWith(double[][] logTilted, int first) {
    int n = states.count();
    Arrays.fill(divergence, 0);
    for (int u = 0; u < logs.length; u++) {
      System.arraycopy(logTilted[u], first, column, 0, n);
      addLogRatios(states.law[u], logs[u], column, divergence, n);
    }
    for (double[] excess : logs) Columns.affine(-1, divergence, excess, excess, n);
  }

  private static void addLogRatios(
      double[] law, double[] logs, double[] logTilted, double[] sum, int n) {
    for (int i = 0; i < n; i++) {
      double ratio = logs[i] - Math.max(logTilted[i], LOG_OF_ZERO);
      logs[i] = ratio;
      sum[i] += law[i] * ratio;
    }
  }
}
