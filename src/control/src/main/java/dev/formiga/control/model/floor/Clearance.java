package dev.formiga.control.model.floor;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import java.util.BitSet;
import java.util.Objects;

/** Finds the cells of a map in which a round robot touches no obstacle. */
public final class Clearance {
  /** A cell that is too near by less than this many pixels is too near only by rounding. */
  private static final double ROUNDING = 1e-9;

  /** By row of pixels: those that are blocked. */
  private final BitSet[] blocked;

  private final double pixelSide;

  /** The picture that a map was made from. It has the map's top left corner. */
  public interface Pixels {
    boolean isBlocked(int row, int column);
  }

  /** The obstacles in a picture, whose pixels are {@code pixelSide} metres wide. */
  public Clearance(int height, int width, double pixelSide, Pixels pixels) {
    this.pixelSide = pixelSide;
    blocked = new BitSet[height];
    for (int y = 0; y < height; y++) {
      blocked[y] = new BitSet(width);
      for (int x = 0; x < width; x++) blocked[y].set(x, pixels.isBlocked(y, x));
    }
  }

  /** The obstacles of a map that has a frame, whose cells are its pixels. */
  public static Clearance of(CellSpace map) {
    double side = Objects.requireNonNull(map.frame()).cell();
    return new Clearance(map.rows(), map.columns(), side, (y, x) -> map.at(y, x) < 0);
  }

  /**
   * Keeps those cells of a map with a frame whose centre is at least {@code radius} metres from
   * every point of every blocked pixel. What lies outside the picture does not count.
   */
  public CellSpace clearCells(CellSpace map, double radius, Location at) {
    MapFrame frame = Objects.requireNonNull(map.frame());
    double cell = frame.cell() / pixelSide;
    double reach = Checks.within(at, radius, 0, Double.POSITIVE_INFINITY) / pixelSide - ROUNDING;
    BitSet clear = new BitSet();
    double[] gaps = new double[blocked.length];
    for (int column = 0; column < map.columns(); column++) {
      for (int y = 0; y < gaps.length; y++) gaps[y] = gap(blocked[y], (column + 0.5) * cell);
      for (int row = 0; row < map.rows(); row++) {
        if (map.at(row, column) >= 0 && (reach <= 0 || isClear(gaps, (row + 0.5) * cell, reach)))
          clear.set(row * map.columns() + column);
      }
    }
    if (clear.isEmpty())
      throw at.error(
          "no cell is " + Numbers.show(radius) + " m from every obstacle",
          "Give a smaller radius, in metres");
    return CellSpace.of(map.rows(), map.columns(), clear).withFrame(frame);
  }

  /** The distance along a row of pixels from x to its nearest blocked pixel. */
  private static double gap(BitSet blocked, double x) {
    int left = blocked.previousSetBit((int) x);
    int right = blocked.nextSetBit((int) x);
    return Math.min(
        left < 0 ? Double.POSITIVE_INFINITY : distance(x, left),
        right < 0 ? Double.POSITIVE_INFINITY : distance(x, right));
  }

  private static boolean isClear(double[] gaps, double y, double radius) {
    double last = Math.min(gaps.length - 1, y + radius);
    for (int row = (int) Math.max(0, y - radius); row <= last; row++) {
      double down = distance(y, row);
      if (gaps[row] * gaps[row] + down * down < radius * radius) return false;
    }
    return true;
  }

  /** The distance along one axis from a position to the pixel that covers [pixel, pixel + 1]. */
  private static double distance(double position, int pixel) {
    return Math.max(0, Math.abs(position - pixel - 0.5) - 0.5);
  }
}
