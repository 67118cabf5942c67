package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;

/**
 * Where a map's cells lie in the world. Lengths are in metres, and y points up. Rows count down
 * from the map's top edge, so the bottom row of a map that is not a whole number of cells high
 * reaches below its corner.
 *
 * @param cell the side of a cell
 * @param height the distance from the map's bottom edge to its top edge
 * @param originX the x of the map's bottom left corner
 * @param originY the y of that corner
 * @param yaw how far the map is turned anticlockwise about that corner, in radians
 */
public record MapFrame(double cell, double height, double originX, double originY, double yaw) {
  /** Requires finite numbers, and sizes above 0. */
  public MapFrame {
    Decoder.require(
        cell > 0 && height > 0 && Double.isFinite(cell + height + originX + originY + yaw),
        "a map has no size or no place");
  }

  /** The frame of a map with this many rows, whose bottom left corner is at (0, 0). */
  public static MapFrame of(double cell, int rows) {
    return new MapFrame(cell, rows * cell, 0, 0, 0);
  }

  /** The row at a position. It is a whole number at a cell's centre. */
  double row(double x, double y) {
    return (height - (y - originY) * Math.cos(yaw) + (x - originX) * Math.sin(yaw)) / cell - 0.5;
  }

  /** The column at a position. It is a whole number at a cell's centre. */
  double column(double x, double y) {
    return ((x - originX) * Math.cos(yaw) + (y - originY) * Math.sin(yaw)) / cell - 0.5;
  }
}
