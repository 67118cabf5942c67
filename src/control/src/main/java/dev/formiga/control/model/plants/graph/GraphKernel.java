package dev.formiga.control.model.plants.graph;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/** Certain moves along edges. An action that has no edge at a state acts as {@code stay}. */
final class GraphKernel extends Kernel {
  /** The state that {@code stay} leads to: a node itself, or the next state along an edge. */
  private final int[] onward;

  /** By node: the actions that have an edge there, in rising order. */
  private final int[][] exits;

  /** By node: the first state along the edge of each of its {@link #exits}. */
  private final int[][] entered;

  GraphKernel(int[] onward, int[][] exits, int[][] entered) {
    super(onward.length, exits.length + 1);
    this.onward = onward;
    this.exits = exits;
    this.entered = entered;
  }

  private int next(int state, int action) {
    int exit = state < exits.length ? Arrays.binarySearch(exits[state], action) : -1;
    return exit < 0 ? onward[state] : entered[state][exit];
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    row.add(next(state, action), 1);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> {
      for (int i = 0; i < count; i++) out[0][i] = values[onward[first + i]];
      for (int u = 1; u < actions(); u++) System.arraycopy(out[0], 0, out[u], 0, count);
      for (int node = first; node < Math.min(exits.length, first + count); node++) {
        for (int k = 0; k < exits[node].length; k++)
          out[exits[node][k]][node - first] = values[entered[node][k]];
      }
    };
  }

  @Override
  public Expectation entropies() {
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) Arrays.fill(out[u], 0, count, 0);
    };
  }
}
