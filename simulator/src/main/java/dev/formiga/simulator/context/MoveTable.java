package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.solve.finite.FiniteStageCost;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Every row of a kernel, which spares a large fleet from listing a row for each plant. Threads may
 * share one.
 */
public final class MoveTable {
  private static final int MAX_ENTRIES = 1 << 20;

  private final int actions;

  /** The room for each row, which is the number of entries in the longest. */
  private final int width;

  // By entry, as [(x · actions + u) · width + entry].
  private final int[] next;
  private final double[] logProbabilities;

  /** A row's last entry has +∞ here, since it takes whatever is left of a draw. */
  private final double[] totals;

  private final PackedCdf cdf;

  private MoveTable(Kernel kernel, int width) {
    this.width = width;
    actions = kernel.actions();
    int pairs = kernel.states() * actions;
    next = new int[pairs * width];
    logProbabilities = new double[next.length];
    totals = new double[next.length];
    cdf = new PackedCdf(pairs, width, this::pickExactly);
    Row row = new Row();
    for (int pair = 0; pair < pairs; pair++) {
      kernel.row(pair / actions, pair % actions, row);
      double total = 0;
      for (int entry = 0, at = pair * width; entry < row.size(); entry++, at++) {
        boolean last = entry == row.size() - 1;
        total += row.value(entry);
        next[at] = row.index(entry);
        logProbabilities[at] = Math.log(row.value(entry));
        totals[at] = last ? Double.POSITIVE_INFINITY : total;
        if (!last) cdf.set(pair, entry, total);
      }
    }
  }

  /** Returns the table, or null if it would not repay the work of building it in so many moves. */
  static @Nullable MoveTable of(Kernel kernel, double moves) {
    double maxEntries = Math.min(MAX_ENTRIES, moves / 2);
    double pairs = (double) kernel.states() * kernel.actions();
    if (pairs > maxEntries) return null;
    Row row = new Row();
    int width = 0;
    for (int pair = 0; pair < pairs; pair++) {
      kernel.row(pair / kernel.actions(), pair % kernel.actions(), row);
      width = Math.max(width, row.size());
      if (row.size() == 0 || width > PackedCdf.MAX_OUTCOMES || pairs * width > maxEntries)
        return null;
    }
    return new MoveTable(kernel, width);
  }

  private int pickExactly(int pair, int leadingBits, RandomGenerator noise) {
    double draw = (leadingBits + noise.nextDouble()) / (1 << PackedCdf.BITS);
    int entry = 0;
    while (totals[pair * width + entry] <= draw) entry++;
    return entry;
  }

  /**
   * Moves each plant from its state, under the action that it is given.
   *
   * @param moves receives the number of each move in the table
   */
  public void move(int[] states, int[] taken, Noise noise, int[] moves, PackedCdf.Scratch scratch) {
    int count = states.length;
    // Until the last pass, the array of states holds the numbers of their rows.
    multiplyAdd(states, actions, taken, states, count);
    cdf.draw(states, count, noise, moves, scratch);
    multiplyAdd(states, width, moves, moves, count);
    for (int i = 0; i < count; i++) states[i] = next[moves[i]];
  }

  private static void multiplyAdd(int[] a, int factor, int[] b, int[] result, int count) {
    for (int i = 0; i < count; i++) result[i] = a[i] * factor + b[i];
  }

  /** Adds ln(s/S) to each plant's cost, for the move by which it reached its state. */
  public void charge(int[] moves, int[] states, FiniteStageCost stageCost, double[] costs) {
    for (int i = 0; i < states.length; i++)
      costs[i] += logProbabilities[moves[i]] + stageCost.stateCost(states[i]);
  }
}
