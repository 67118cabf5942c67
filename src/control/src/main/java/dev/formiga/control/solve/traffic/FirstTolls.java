package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.runtime.space.CellSpace;

/** The random tolls, as [u][x], from which fictitious play starts. They decide where lanes run. */
final class FirstTolls {
  /** The random waves across the map that draw each errand to a part of it. */
  private static final int WAVES = 3;

  /** The toll on a move that has a wall on neither side. */
  private static final double SIDE_TOLL = 4;

  private FirstTolls() {}

  /** Tolls that give each errand broad parts of the map, which suits an open floor. */
  static double[][] inWaves(TrafficModel model, Errands errands, Noise noise) {
    double[][] tolls = small(model, noise);
    CellSpace cells = model.cells;
    for (int wave = 0; wave < WAVES * errands.count(); wave++) {
      double perRow = 2 * Math.PI * noise.nextGaussian() / cells.rows();
      double perColumn = 2 * Math.PI * noise.nextGaussian() / cells.columns();
      double phase = 2 * Math.PI * noise.nextDouble();
      for (int x = 0; x < model.states; x++) {
        if (errands.of(x) != wave / WAVES) continue;
        int cell = cells.cell(model.cellOf(x));
        int row = cell / cells.columns();
        double height = 1 + Math.sin(phase + perRow * row + perColumn * (cell % cells.columns()));
        for (double[] ofAction : tolls) ofAction[x] += height / (2 * WAVES);
      }
    }
    return tolls;
  }

  /** Tolls that make all robots keep right, or all keep left, which suits aisles and corridors. */
  static double[][] keepingToOneSide(TrafficModel model, Noise noise) {
    double[][] tolls = small(model, noise);
    int side = noise.nextBoolean() ? 1 : -1;
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        int from = model.cells.cell(model.cellOf(x));
        int to = model.cells.cell(model.targetCell(x, u));
        int walls = walls(model.cells, from, to, -side) - walls(model.cells, from, to, side);
        tolls[u][x] += SIDE_TOLL * (1 + walls);
      }
    }
    return tolls;
  }

  /** A small toll on each move from each pose, which breaks ties. */
  private static double[][] small(TrafficModel model, Noise noise) {
    double[][] tolls = model.table();

    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        if (!model.isFirstOfPose(x)) tolls[u][x] = tolls[u][x - 1];
        else tolls[u][x] = u == BlockedMoves.STAY ? 0.1 : noise.nextDouble() / 10;
      }
    }
    return tolls;
  }

  /** 1 if a wall is beside either end of a move, on its right (side 1) or left (−1), and else 0. */
  private static int walls(CellSpace cells, int from, int to, int side) {
    int width = cells.columns();
    int down = side * (to % width - from % width);
    int across = side * (from / width - to / width);
    return isWall(cells, from / width + down, from % width + across)
            || isWall(cells, to / width + down, to % width + across)
        ? 1
        : 0;
  }

  private static boolean isWall(CellSpace cells, int row, int column) {
    boolean isOnMap = row >= 0 && row < cells.rows() && column >= 0 && column < cells.columns();
    return !isOnMap || cells.at(row, column) < 0;
  }
}
