package dev.formiga.fleet.page;

import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/** A map in square blocks of cells, few enough to draw. A block with no free cell is a wall. */
public final class MapBlocks {
  private final int side;
  private final int rows;
  private final int columns;
  private final int[] blockOfMember;
  private final int[] firstMember;

  /** The smallest blocks of which at most {@code most} lie along either side. */
  public MapBlocks(CellSpace map, int most) {
    side = Bins.of(Math.max(map.rows(), map.columns()), most).width();
    rows = new Bins(map.rows(), side).count();
    columns = new Bins(map.columns(), side).count();
    blockOfMember = new int[map.size()];
    firstMember = new int[rows * columns];
    Arrays.fill(firstMember, -1);
    for (int row = 0; row < map.rows(); row++) {
      for (int column = 0; column < map.columns(); column++) {
        int member = map.at(row, column);
        if (member < 0) continue;
        int block = row / side * columns + column / side;
        blockOfMember[member] = block;
        if (firstMember[block] < 0) firstMember[block] = member;
      }
    }
  }

  /** The cells along a block's side. */
  public int side() {
    return side;
  }

  /** The number of blocks. */
  public int count() {
    return firstMember.length;
  }

  /** The blocks from left to right, in the map's columns. */
  public ChartAxis across() {
    return ruler("col", columns);
  }

  /** The blocks from top to bottom, in the map's rows. */
  public ChartAxis down() {
    return ruler("row", rows);
  }

  /** Each block's sum of a value for each free cell, row by row; NaN at walls. */
  public double[] sum(double[] byMember) {
    double[] sums = new double[count()];
    Arrays.setAll(sums, block -> firstMember[block] < 0 ? Double.NaN : 0);
    for (int member = 0; member < byMember.length; member++)
      sums[blockOfMember[member]] += byMember[member];
    return sums;
  }

  /** A block's first free cell, or −1. */
  int member(int block) {
    return firstMember[block];
  }

  private ChartAxis ruler(String label, int count) {
    double centre = (side - 1) / 2.0;
    return ChartAxis.range(label, centre, centre + (count - 1.0) * side, count);
  }
}
