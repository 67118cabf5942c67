package dev.formiga.control.model.plants.grid;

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
    return (first, count, out) -> floor.expect(values, first, count, out);
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    floor.push(mass, next);
  }
}
