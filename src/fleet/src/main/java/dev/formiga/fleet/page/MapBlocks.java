package dev.formiga.fleet.page;

import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/** A map in square blocks of cells, few enough to draw. A block with no free cell is a wall. */
public final class MapBlocks {
  private final int side;
  private final int rows;
  private final int columns;
  private final int perCell;
  private final int[] blockOfIndex;
  private final int[] firstIndex;

  /** The smallest blocks of which at most {@code max} lie along either side. */
  public MapBlocks(CellSpace map, int max) {
    side = Bins.of(Math.max(map.rows(), map.columns()), max).width();
    rows = new Bins(map.rows(), side).count();
    columns = new Bins(map.columns(), side).count();
    blockOfIndex = new int[map.cellCount()];
    perCell = map.perCell();
    firstIndex = new int[rows * columns];
    Arrays.fill(firstIndex, -1);
    for (int row = 0; row < map.rows(); row++) {
      for (int column = 0; column < map.columns(); column++) {
        int index = map.at(row, column);
        if (index < 0) continue;
        int block = row / side * columns + column / side;
        blockOfIndex[index] = block;
        if (firstIndex[block] < 0) firstIndex[block] = index;
      }
    }
  }

  /** The cells along a block's side. */
  public int side() {
    return side;
  }

  /** The number of blocks. */
  public int count() {
    return firstIndex.length;
  }

  /** The blocks from left to right, in the map's columns. */
  public ChartAxis across() {
    return axis("col", columns);
  }

  /** The blocks from top to bottom, in the map's rows. */
  public ChartAxis down() {
    return axis("row", rows);
  }

  /** Each block's sum of a value for each state, row by row; NaN at walls. */
  public double[] sum(double[] byIndex) {
    double[] sums = new double[count()];
    Arrays.setAll(sums, block -> firstIndex[block] < 0 ? Double.NaN : 0);
    for (int index = 0; index < byIndex.length; index++)
      sums[blockOfIndex[index / perCell]] += byIndex[index];
    return sums;
  }

  /** The index of a block's first free cell, or −1 if it has none. */
  int index(int block) {
    return firstIndex[block];
  }

  private ChartAxis axis(String label, int count) {
    double centre = (side - 1) / 2.0;
    return ChartAxis.range(label, centre, centre + (count - 1.0) * side, count);
  }
}
