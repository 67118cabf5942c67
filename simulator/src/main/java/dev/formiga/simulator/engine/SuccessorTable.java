package dev.formiga.simulator.engine;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.simulator.metrics.Occupancy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A sparse or small kernel, tabulated: for each state, the few states that any action can reach.
 */
final class SuccessorTable {
  private static final int MAX_ENTRIES = 1 << 24;

  /** One state's successors, with s and ln s laid out as [action · next.length + entry]. */
  @SuppressWarnings("ArrayRecordComponent")
  record Successors(int[] next, double[] probabilities, double[] logs) {}

  final Successors[] rows;
  final int actions;
  final int width;

  private SuccessorTable(Successors[] rows, int actions) {
    this.rows = rows;
    this.actions = actions;
    width = Arrays.stream(rows).mapToInt(successors -> successors.next.length).max().orElseThrow();
  }

  /** Returns the table, or null if it would have more than {@code maxEntries} entries. */
  static @Nullable SuccessorTable of(Kernel kernel, double maxEntries) {
    double most = Math.min(MAX_ENTRIES, maxEntries);
    double pairs = (double) kernel.states() * kernel.actions();
    if (pairs * kernel.rowSize() > most) return null;
    Successors[] rows = new Successors[kernel.states()];
    Parallel.ranges(
        rows.length,
        Math.max(1024, rows.length / 16),
        (from, to) -> {
          Occupancy reached = new Occupancy(rows.length);
          Row row = new Row();
          for (int x = from; x < to; x++) {
            reach(kernel, x, reached, row);
            if (pairs * reached.size > most) return;
            rows[x] = successors(kernel, x, reached, row);
          }
        });
    return Arrays.asList(rows).contains(null) ? null : new SuccessorTable(rows, kernel.actions());
  }

  private static void reach(Kernel kernel, int x, Occupancy reached, Row row) {
    reached.clear();
    for (int u = 0; u < kernel.actions(); u++) {
      kernel.row(x, u, row);
      for (int i = 0; i < row.size(); i++) reached.add(row.index(i), 1);
    }
  }

  private static Successors successors(Kernel kernel, int x, Occupancy reached, Row row) {
    double[] probabilities = new double[kernel.actions() * reached.size];
    double[] logs = new double[probabilities.length];
    for (int u = 0; u < kernel.actions(); u++) {
      kernel.row(x, u, row);
      for (int i = 0; i < row.size(); i++) {
        int at = u * reached.size + reached.positionOf(row.index(i));
        probabilities[at] = row.value(i);
        logs[at] = Math.log(row.value(i));
      }
    }
    return new Successors(Arrays.copyOf(reached.states, reached.size), probabilities, logs);
  }
}
