package dev.formiga.control.solve.finite;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;

/** Lists the rows of a closed loop, P(x'|x) = Σ_u law[u][x]·s(x'|x,u). For one thread. */
public final class ClosedLoopRows {
  private final Kernel kernel;
  private final double[][] law;
  private final double[] sums;
  private final int[] reached;
  private final boolean[] isReached;
  private final Row row = new Row();

  /**
   * Reads the law, given as [u][x], without copying it. It may be a quadrature's weights, of which
   * some are negative.
   */
  public ClosedLoopRows(Kernel kernel, double[][] law) {
    this.kernel = kernel;
    this.law = law;
    sums = new double[kernel.states()];
    reached = new int[sums.length];
    isReached = new boolean[sums.length];
  }

  /**
   * The distinct next states of a state, with their probabilities. The next call overwrites them.
   */
  public Row from(int state) {
    int count = 0;
    for (int u = 0; u < law.length; u++) {
      if (law[u][state] == 0) continue;
      kernel.row(state, u, row);
      for (int i = 0; i < row.size(); i++) {
        double probability = law[u][state] * row.value(i);
        int next = row.index(i);
        if (probability == 0) continue;
        if (!isReached[next]) reached[count++] = next;
        isReached[next] = true;
        sums[next] += probability;
      }
    }
    row.clear();
    for (int i = 0; i < count; i++) {
      row.add(reached[i], sums[reached[i]]);
      sums[reached[i]] = 0;
      isReached[reached[i]] = false;
    }
    return row;
  }
}
