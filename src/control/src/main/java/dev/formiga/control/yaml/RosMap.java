package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Image;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.floor.Clearance;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A ROS map_server map: a YAML file and its picture. Only free pixels are states; unknown ones are
 * blocked. Keys that play no part here are left alone.
 */
final class RosMap {
  /**
   * The grey that ROS saves for unexplored space. ROS 2's default free_thresh counts it as free.
   */
  private static final int UNEXPLORED = 205;

  private final Image image;
  private final boolean unknownIsBlocked;
  private final boolean raw;
  private final boolean negate;
  private final double freeBelow;

  private RosMap(Node yaml, boolean unknownIsBlocked) {
    this.unknownIsBlocked = unknownIsBlocked;
    raw = yaml.find("mode").map(RosMap::isRaw).orElse(false);
    negate = yaml.find("negate").map(RosMap::flag).orElse(false);
    double occupiedAbove = yaml.find("occupied_thresh").map(node -> node.number(0, 1)).orElse(1.0);
    freeBelow = Math.min(occupiedAbove, yaml.get("free_thresh").number(0, 1));
    image = Image.read(yaml.get("image").toFile());
  }

  private static boolean isRaw(Node mode) {
    String name = mode.text().toLowerCase(Locale.ROOT);
    if (List.of("trinary", "scale", "raw").contains(name)) return name.equals("raw");
    throw mode.error("unknown mode " + Names.quote(mode.text()), "Use trinary, scale or raw");
  }

  private static boolean flag(Node node) {
    return switch (node.text().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> node.integer(0, 1) == 1;
    };
  }

  /**
   * Reads a map, with cells of the given size in metres, or one for each pixel. It has a frame if
   * the file gives its resolution.
   */
  static CellSpace read(
      Path file, Optional<Node> cell, Optional<Node> radius, boolean unknownIsBlocked) {
    Node yaml = Node.read(file);
    double scale =
        cell.map(size -> pixelsPerCell(size, yaml.get("resolution").positive())).orElse(1.0);
    RosMap map = new RosMap(yaml, unknownIsBlocked);
    int rows = Math.max(1, (int) Math.ceil(map.image.height() / scale - 1e-9));
    int columns = Math.max(1, (int) Math.ceil(map.image.width() / scale - 1e-9));
    BitSet free = new BitSet();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        if (map.isClear(row, column, scale)) free.set(row * columns + column);
      }
    }
    if (free.isEmpty())
      throw yaml.error(
          "the map has no free cell",
          "Check negate and free_thresh, use a smaller plant.cell, or set plant.unknown to free if grey 205 is floor");
    CellSpace cells = CellSpace.of(rows, columns, free);
    if (!yaml.has("resolution") && radius.isEmpty()) return cells;
    double resolution = yaml.get("resolution").positive();
    int height = map.image.height();
    cells =
        cells.withFrame(
            frame(cell.map(Node::positive).orElse(resolution), height * resolution, yaml));
    if (radius.isEmpty()) return cells;
    Clearance clearance =
        new Clearance(height, map.image.width(), resolution, (y, x) -> !map.isFree(y, x));
    return clearance.clearCells(cells, radius.get().number(), radius.get());
  }

  /** The frame that a map's {@code origin} gives, which is [x, y] or [x, y, yaw]. */
  static MapFrame frame(double cell, double height, Node map) {
    double[] origin = map.find("origin").map(RosMap::origin).orElse(new double[3]);
    try {
      return new MapFrame(cell, height, origin[0], origin[1], origin[2]);
    } catch (IllegalArgumentException overflow) {
      throw map.error(
          "the map is too large, or too far from 0, to compute with",
          "Give its cells' size and its origin in metres");
    }
  }

  private static double[] origin(Node node) {
    List<Node> items = node.items();
    if (items.size() != 2 && items.size() != 3)
      throw node.error("the origin has " + items.size() + " numbers", "Write it as [x, y, yaw]");
    // The map saver writes a yaw of nan for a map that was published with no orientation.
    boolean turned = items.size() == 3 && !items.get(2).text().matches("(?i)-?\\.?nan");
    return new double[] {
      items.get(0).number(), items.get(1).number(), turned ? items.get(2).number() : 0
    };
  }

  private static double pixelsPerCell(Node cell, double resolution) {
    double scale = cell.positive() / resolution;
    if (scale > 1 - 1e-9) return scale;
    throw cell.error(
        "a cell is smaller than the map's pixels", "Give at least " + Numbers.show(resolution));
  }

  /** Whether every pixel that the cell touches is free. Cells count from the top left corner. */
  private boolean isClear(int row, int column, double scale) {
    double bottom = Math.min(image.height(), (row + 1) * scale - 1e-6);
    double right = Math.min(image.width(), (column + 1) * scale - 1e-6);
    for (int y = (int) (row * scale + 1e-6); y < bottom; y++) {
      for (int x = (int) (column * scale + 1e-6); x < right; x++) {
        if (!isFree(y, x)) return false;
      }
    }
    return true;
  }

  private boolean isFree(int row, int column) {
    if (image.opacity(row, column) < 1) return false;
    double shade = image.shade(row, column);
    if (raw) return Math.round(255 * shade) == 0; // the value is the occupancy itself
    if (unknownIsBlocked && Math.round(255 * shade) == UNEXPLORED) return false;
    return (negate ? shade : 1 - shade) < freeBelow;
  }
}
