package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.RowSampler;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.runtime.space.Space;
import org.jspecify.annotations.Nullable;

/**
 * Every row of one step's kernel, with the cost of each move. It draws exactly as {@link Row#draw}
 * does, so it changes no result, and it spares a large fleet from listing a row for each plant.
 * Threads may share one.
 */
public final class MoveTable {
  private static final int MAX_ENTRIES = 1 << 20;
  private static final int MAX_WIDTH_RATIO = 4;

  private final int actions;

  /** The number of entries in the longest row. */
  private final int width;

  /** Where each row begins in the other arrays, as [x · actions + u]. */
  private final int[] starts;

  /** A row's last entry has +∞ here, since it takes whatever is left of a draw. */
  private final double[] probabilities;

  private final int[] next;
  private final double[] costs;

  private MoveTable(
      Kernel kernel, int entries, int width, FiniteStageCost stageCost, Space actionSpace) {
    this.width = width;
    actions = kernel.actions();
    starts = new int[kernel.states() * actions];
    probabilities = new double[entries];
    next = new int[entries];
    costs = new double[entries];
    Row row = new Row();
    double[] action = new double[actionSpace.dimension()];
    for (int pair = 0, at = 0; pair < starts.length; pair++) {
      int x = pair / actions;
      int u = pair % actions;
      starts[pair] = at;
      kernel.row(x, u, row);
      actionSpace.point(u, action, 0);
      for (int entry = 0; entry < row.size(); entry++, at++) {
        probabilities[at] = entry < row.size() - 1 ? row.value(entry) : Double.POSITIVE_INFINITY;
        next[at] = row.index(entry);
        costs[at] = stageCost.move(x, u, action, next[at], row.value(entry));
      }
    }
  }

  /** Returns the table, or null if there are too few plants to repay the work of building it. */
  static @Nullable MoveTable of(
      Kernel kernel, int plants, FiniteStageCost stageCost, Space actions) {
    int maxEntries = Math.min(MAX_ENTRIES, plants / 2);
    long pairs = (long) kernel.states() * kernel.actions();
    Row row = new Row();
    // A kernel with a sampler of its own uses the random stream in another way.
    if (pairs > maxEntries || !(kernel.sampler(row) instanceof RowSampler)) return null;
    int entries = 0;
    int width = 0;
    for (int pair = 0; pair < pairs; pair++) {
      kernel.row(pair / kernel.actions(), pair % kernel.actions(), row);
      entries += row.size();
      width = Math.max(width, row.size());
      if (row.size() == 0 || entries > maxEntries) return null;
    }
    // Every plant pays for the longest row, so it must not be far longer than the mean.
    if (width > (double) MAX_WIDTH_RATIO * entries / pairs) return null;
    return new MoveTable(kernel, entries, width, stageCost, actions);
  }

  /** Replaces each state by its next under its action, and adds to the costs if they are given. */
  public void move(int[] states, int[] taken, double @Nullable [] pathCosts, Noise noise) {
    int[] at = new int[states.length];

    double[] left = new double[states.length];
    for (int i = 0; i < states.length; i++) {
      at[i] = starts[states[i] * actions + taken[i]];

      left[i] = noise.nextDouble();
    }
    // In each pass, a plant goes on to its row's next entry unless what is left of its draw turns
    // negative. The sign bit says which, so there is no branch to mispredict.
    for (int pass = 1; pass < width; pass++) {
      for (int i = 0; i < states.length; i++) {
        left[i] -= probabilities[at[i]];
        at[i] += (int) (~Double.doubleToRawLongBits(left[i]) >>> 63);
      }
    }
    for (int i = 0; i < states.length; i++) states[i] = next[at[i]];
    for (int i = 0; pathCosts != null && i < states.length; i++) pathCosts[i] += costs[at[i]];
  }
}
