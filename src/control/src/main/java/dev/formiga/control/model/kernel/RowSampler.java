package dev.formiga.control.model.kernel;

import java.util.random.RandomGenerator;

/** Draws a next state by listing its row. */
final class RowSampler implements Kernel.TransitionSampler {
  private final Kernel.Rows rows;
  private final Row row;
  private int entry;

  RowSampler(Kernel.Rows rows, Row scratch) {
    this.rows = rows;
    this.row = scratch;
  }

  @Override
  public int draw(int state, int action, RandomGenerator random) {
    row.clear();
    rows.list(state, action, row);
    entry = row.draw(random);
    return row.index(entry);
  }

  @Override
  public double probability() {
    return row.value(entry);
  }
}
