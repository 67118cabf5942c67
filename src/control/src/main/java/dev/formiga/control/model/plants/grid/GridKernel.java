package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/** The kernel of a robot whose state is only its pose. */
final class GridKernel extends Kernel {
  private final GridMoves map;

  GridKernel(GridMoves map) {
    super(map.poses(), map.moves());
    this.map = map;
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    double stays = 0;
    for (int move = 0; move < actions(); move++) {
      double probability = map.probability(action, move);
      if (map.targets[move][state] == state) stays += probability;
      else row.add(map.targets[move][state], probability);
    }
    row.add(state, stays);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> map.expect(values, first, count, out);
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    map.push(mass, next);
  }
}
