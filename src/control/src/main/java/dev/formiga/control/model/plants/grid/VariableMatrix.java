package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sparse matrix of transitions among the combinations of a robot's own variables, at one pose
 * and under one action. Most poses have equal matrices, and share one.
 */
final class VariableMatrix {
  /** Row e has the entries from start[e] to start[e + 1]. */
  final int[] start;

  final int[] next;
  final double[] probability;

  /** Copies the rows that a kernel has under one of its actions. */
  VariableMatrix(Kernel kernel, int action, Row scratch) {
    start = new int[kernel.states() + 1];
    Row all = new Row();
    for (int e = 0; e < kernel.states(); e++) {
      kernel.row(e, action, scratch);
      for (int i = 0; i < scratch.size(); i++) all.add(scratch.index(i), scratch.value(i));
      start[e + 1] = all.size();
    }
    next = all.indices();
    probability = all.values();
  }

  /** The expectation under a row of the values from {@code offset} on. */
  double dot(int row, double[] values, int offset) {
    double sum = 0;
    for (int i = start[row]; i < start[row + 1]; i++)
      sum += probability[i] * values[offset + next[i]];
    return sum;
  }

  /** Adds a row, times a mass, to the sums from {@code offset} on. */
  void scatter(int row, double mass, double[] sums, int offset) {
    for (int i = start[row]; i < start[row + 1]; i++)
      sums[offset + next[i]] += mass * probability[i];
  }

  double bytes() {
    return 100 + 4.0 * start.length + 12.0 * next.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VariableMatrix that
        && Arrays.equals(start, that.start)
        && Arrays.equals(next, that.next)
        && Arrays.equals(probability, that.probability);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(next) + Arrays.hashCode(probability);
  }
}
