package dev.formiga.control.plant;

import java.util.Arrays;

/** Transitions as one full row for each action and state. */
final class DenseKernel extends Kernel {
  private final double[][][] rows;

  /** Takes over the probabilities, as [u][x][x']. */
  DenseKernel(double[][][] rows) {
    super(rows[0].length, rows.length);
    this.rows = rows;
  }

  @Override
  public void row(int state, int action, Row row) {
    row.clear();
    for (int y = 0; y < states(); y++) row.add(y, rows[action][state][y]);
  }

  @Override
  Expectation finite(double[] values) {
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) {
        for (int i = 0; i < count; i += 8)
          eightRows(rows[u], first + i, Math.min(8, count - i), values, out[u], i);
      }
    };
  }

  /**
   * Eight sums at once share each load of V and keep the adders busy. Short groups repeat a row.
   */
  private static void eightRows(
      double[][] matrix, int first, int count, double[] values, double[] out, int at) {
    int last = first + count - 1;
    double[] r0 = matrix[first];
    double[] r1 = matrix[Math.min(first + 1, last)];
    double[] r2 = matrix[Math.min(first + 2, last)];
    double[] r3 = matrix[Math.min(first + 3, last)];
    double[] r4 = matrix[Math.min(first + 4, last)];
    double[] r5 = matrix[Math.min(first + 5, last)];
    double[] r6 = matrix[Math.min(first + 6, last)];
    double[] r7 = matrix[last];
    double s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;
    for (int y = 0; y < values.length; y++) {
      double v = values[y];
      s0 += r0[y] * v;
      s1 += r1[y] * v;
      s2 += r2[y] * v;
      s3 += r3[y] * v;
      s4 += r4[y] * v;
      s5 += r5[y] * v;
      s6 += r6[y] * v;
      s7 += r7[y] * v;
    }
    System.arraycopy(new double[] {s0, s1, s2, s3, s4, s5, s6, s7}, 0, out, at, count);
  }

  @Override
  public void push(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    for (int u = 0; u < actions(); u++) {
      for (int x = 0; x < states(); x++) {
        double weight = mass[u][x];
        double[] row = rows[u][x];
        if (weight == 0) continue;
        for (int y = 0; y < row.length; y++) next[y] += weight * row[y];
      }
    }
  }
}
