package dev.formiga.control.model.kernel;

import java.util.Arrays;

/** Transitions as compressed rows. Row u·states + x lists the next states of (x, u). */
public final class SparseKernel extends Kernel {
  private final int[] start;
  private final int[] next;
  private final double[] probability;

  public SparseKernel(int states, int actions, int[] start, int[] next, double[] probability) {
    super(states, actions);
    this.start = start;
    this.next = next;
    this.probability = probability;
  }

  @Override
  public void row(int state, int action, Row row) {
    row.clear();
    int pair = action * states() + state;
    for (int k = start[pair]; k < start[pair + 1]; k++) row.add(next[k], probability[k]);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) multiply(u * states() + first, count, values, out[u]);
    };
  }

  private void multiply(int firstPair, int count, double[] values, double[] out) {
    for (int i = 0, k = start[firstPair]; i < count; i++) {
      double sum = 0;
      for (int end = start[firstPair + i + 1]; k < end; k++)
        sum += probability[k] * values[next[k]];
      out[i] = sum;
    }
  }

  @Override
  public void pushForward(double[][] mass, double[] out) {
    Arrays.fill(out, 0);
    for (int u = 0, pair = 0; u < actions(); u++) {
      for (int x = 0; x < states(); x++, pair++) {
        double weight = mass[u][x];
        if (weight == 0) continue;
        for (int k = start[pair]; k < start[pair + 1]; k++) out[next[k]] += weight * probability[k];
      }
    }
  }
}
