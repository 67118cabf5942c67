package dev.formiga.control.model.plants.grid;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/** The kernel of a robot whose state is only its pose. */
final class GridKernel extends Kernel {
  private final Floor floor;

  GridKernel(Floor floor) {
    super(floor.poses(), floor.moves());
    this.floor = floor;
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    double stays = 0;
    for (int move = 0; move < actions(); move++) {
      double probability = floor.probability(action, move);
      if (floor.targets[move][state] == state) stays += probability;
      else row.add(floor.targets[move][state], probability);
    }
    row.add(state, stays);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> {
      for (int move = 0; move < actions(); move++) {
        int[] targets = floor.targets[move];
        double[] after = out[move];
        for (int i = 0; i < count; i++) after[i] = values[targets[first + i]];
      }
      floor.addSlips(out, count);
    };
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    double[] total = mass[0].clone();
    for (int move = 1; move < mass.length; move++) Vectors.combine(total, 1, mass[move], total);
    for (int move = 0; move < mass.length; move++) {
      int[] targets = floor.targets[move];
      double[] own = mass[move];
      double chosen = floor.chosen[move];
      double stray = floor.stray[move];
      for (int x = 0; x < total.length; x++)
        next[targets[x]] += chosen * own[x] + stray * (total[x] - own[x]);
    }
  }
}
