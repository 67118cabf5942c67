package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Image;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;

/** Weights on a map from a drawing: rows in which X marks a cell, or an image in which ink does. */
final class PictureReader {
  private PictureReader() {}

  private interface Marks {
    boolean at(int row, int column);
  }

  /** Weight 1 on each marked cell, and {@code others} on the rest. */
  static double[] read(Node node, Space space, double others) {
    if (!(space instanceof CellSpace cells))
      throw node.error(
          "only the states of a grid plant can be drawn", "Use weights, normal or cost");
    Marks marks = node.isList() ? drawn(node, cells) : inked(node, cells);
    double[] weights = new double[cells.size()];
    boolean any = false;
    for (int x = 0; x < weights.length; x++) {
      int cell = cells.cell(x / cells.perCell());
      boolean marked = marks.at(cell / cells.columns(), cell % cells.columns());
      weights[x] = marked ? 1 : others;
      any |= marked;
    }
    if (any) return weights;
    throw node.error(
        node.path() + " marks no free cell", "Mark cells with X, or with dark pixels in an image");
  }

  private static Marks drawn(Node node, CellSpace cells) {
    List<String> rows = node.items().stream().map(Node::text).toList();
    if (rows.size() != cells.rows()
        || rows.stream().anyMatch(row -> row.length() != cells.columns())) {
      throw node.error(
          node.path() + " is not the map's size",
          "Draw " + cells.rows() + " rows of " + cells.columns() + " characters");
    }
    return (row, column) -> Character.toUpperCase(rows.get(row).charAt(column)) == 'X';
  }

  /** The image is scaled to the map. A cell is marked where it is more than half dark. */
  private static Marks inked(Node node, CellSpace cells) {
    Image image = Image.read(node.toFile());
    double down = (double) image.height() / cells.rows();
    double across = (double) image.width() / cells.columns();
    if (Math.abs(down / across - 1) > 0.05) {
      throw node.error(
          "the image is "
              + image.width()
              + " wide and "
              + image.height()
              + " high, and the map is "
              + cells.columns()
              + " by "
              + cells.rows(),
          "Give it the map's proportions");
    }
    return (row, column) -> {
      double ink = 0;
      int top = (int) (row * down);
      int left = (int) (column * across);
      for (int y = top; y < Math.max(top + 1, (int) ((row + 1) * down)); y++) {
        for (int x = left; x < Math.max(left + 1, (int) ((column + 1) * across)); x++) {
          ink += (1 - image.shade(y, x)) * image.opacity(y, x) - 0.5;
        }
      }
      return ink > 0;
    };
  }
}
