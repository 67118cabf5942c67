package dev.formiga.simulator.result;

import dev.formiga.runtime.space.CellSpace;
import java.util.List;

/**
 * How the robots of the first run used their map. Cells are numbered among the free ones.
 *
 * @param loads a label for each kind of robot that is told apart, such as {@code loaded = 1}
 * @param firstStep the step of the first frame; the others follow it one by one
 * @param cells the cell of at most 1,000 robots, as [frame][robot]. It is below 0 once a robot has
 *     left
 * @param robotLoads the position in {@code loads} of those robots, as [frame][robot]
 * @param flows the robots a step that leave a cell, as [load][north, east, south, west][cell]
 * @param waiting the share of the steps in which each cell held a robot that stayed in it
 * @param loading the robots a step whose load changed in each cell
 */
@SuppressWarnings("ArrayRecordComponent")
public record FloorUse(
    List<String> loads,
    int firstStep,
    int[][] cells,
    int[][] robotLoads,
    double[][][] flows,
    double[] waiting,
    double[] loading) {
  private static final int[] DOWN = {-1, 0, 1, 0};
  private static final int[] RIGHT = {0, 1, 0, -1};

  /** The free cell beside another in one of the headings of {@link #flows}, or −1 if none is. */
  public static int neighbour(CellSpace map, int cell, int heading) {
    int position = map.cell(cell);
    return map.at(
        position / map.columns() + DOWN[heading], position % map.columns() + RIGHT[heading]);
  }
}
