package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/** E[V | x, u] = (1 − 5·slip/4)·V(move u) + slip/4 · Σ_k V(move k), from tables of neighbours. */
final class GridKernel extends Kernel {
  private static final int MOVES = 5;
  private static final int[] DOWN = {0, -1, 0, 1, 0};
  private static final int[] RIGHT = {0, 0, 1, 0, -1};

  private final int[][] neighbours;
  private final double intended;
  private final double stray;

  GridKernel(CellSpace cells, double slip) {
    super(cells.size(), MOVES);
    intended = 1 - slip;
    stray = slip / (MOVES - 1);
    neighbours = new int[MOVES][cells.size()];
    for (int row = 0; row < cells.rows(); row++) {
      for (int column = 0; column < cells.columns(); column++) {
        int x = cells.at(row, column);
        for (int move = 0; x >= 0 && move < MOVES; move++) {
          int there = cells.at(row + DOWN[move], column + RIGHT[move]);
          neighbours[move][x] = there < 0 ? x : there;
        }
      }
    }
  }

  /** The set of moves that are blocked at a state, with one bit for each action. */
  int blockedAt(int state) {
    int moves = 0;
    for (int move = 1; move < MOVES; move++) {
      if (neighbours[move][state] == state) moves |= 1 << move;
    }
    return moves;
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    double stays = 0;
    for (int move = 0; move < MOVES; move++) {
      double probability = move == action ? intended : stray;
      if (neighbours[move][state] == state) stays += probability;
      else row.add(neighbours[move][state], probability);
    }
    row.add(state, stays);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> expect(values, first, count, out);
  }

  private void expect(double[] values, int first, int count, double[][] out) {
    int[] north = neighbours[1];
    int[] east = neighbours[2];
    int[] south = neighbours[3];
    int[] west = neighbours[4];
    double[] stay = out[0];
    double[] up = out[1];
    double[] right = out[2];
    double[] down = out[3];
    double[] left = out[4];
    double extra = intended - stray;
    for (int i = 0; i < count; i++) {
      int x = first + i;
      double here = values[x];
      double n = values[north[x]];
      double e = values[east[x]];
      double s = values[south[x]];
      double w = values[west[x]];
      double common = stray * (here + n + e + s + w);
      stay[i] = extra * here + common;
      up[i] = extra * n + common;
      right[i] = extra * e + common;
      down[i] = extra * s + common;
      left[i] = extra * w + common;
    }
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    for (int x = 0; x < states(); x++) {
      double total = mass[0][x] + mass[1][x] + mass[2][x] + mass[3][x] + mass[4][x];
      for (int move = 0; move < MOVES; move++) {
        next[neighbours[move][x]] += intended * mass[move][x] + stray * (total - mass[move][x]);
      }
    }
  }
}
