package dev.formiga.control.yaml;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.plants.graph.GraphPlant;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * The keys of {@code plant} that can be written in several ways, each in one way and with no file.
 */
final class ResolvedPlant {
  /** The keys that only say how a file is read, and whose effect is in {@link #keys}. */
  static final List<String> FILE_KEYS =
      List.of("map", "cell", "origin", "radius", "unknown", "network", "directed");

  private ResolvedPlant() {}

  /** The values, as {@link StoredTree} takes them, for a plant and the node that it came from. */
  static Map<String, Object> keys(Node node, Plant plant) {
    return switch (node.get("type").text()) {
      case "markov" -> Map.of("transitions", transitions((FinitePlant) plant));
      case "grid" -> map((CellSpace) plant.states(), plant.constants());
      case "graph" -> Map.of("edges", GraphReader.resolvedEdges((GraphPlant) plant));
      case "boolean" -> Map.of("rules", NetworkReader.resolvedRules(node));
      case "equations" -> Map.of("constants", new TreeMap<>(plant.constants()));
      default -> Map.of();
    };
  }

  /** A map as rows of text, with only those other keys that differ from their defaults. */
  private static Map<String, Object> map(CellSpace cells, Map<String, Double> constants) {
    Map<String, Object> keys = new TreeMap<>();
    keys.put("rows", drawing(cells, index -> true, '.'));
    if (!constants.isEmpty()) keys.put("constants", new TreeMap<>(constants));
    MapFrame frame = cells.frame();
    if (frame == null || frame.equals(MapFrame.of(1, cells.rows()))) return keys;
    // The last row of a ROS map may reach below its origin, but that of a text map does not.
    double below = cells.rows() * frame.cell() - frame.height();
    keys.put("cell", frame.cell());
    keys.put(
        "origin",
        new double[] {
          frame.originX() + below * StrictMath.sin(frame.yaw()),
          frame.originY() - below * StrictMath.cos(frame.yaw()),
          frame.yaw()
        });
    return keys;
  }

  /** Draws a map, with the mark on each chosen cell and "#" on every other cell. */
  static List<String> drawing(CellSpace cells, IntPredicate chosen, char mark) {
    List<String> rows = new ArrayList<>();
    char[] marks = new char[cells.columns()];
    for (int row = 0; row < cells.rows(); row++) {
      for (int column = 0; column < marks.length; column++) {
        int index = cells.at(row, column);
        marks[column] = index >= 0 && chosen.test(index) ? mark : '#';
      }
      rows.add(new String(marks));
    }
    return rows;
  }

  /**
   * For each action and then each state, the next states and their probabilities. The next states
   * are left out when they are all the states in order. Both are empty for a pair that is not
   * allowed. A row is made only when it is written.
   */
  private static List<List<double[]>> transitions(FinitePlant plant) {
    Kernel kernel = plant.kernel(0);
    Row row = new Row();
    return new AbstractList<>() {
      @Override
      public List<double[]> get(int pair) {
        if (plant.blockedMoves().at(pair % kernel.states()).contains(pair / kernel.states()))
          return List.of(new double[0], new double[0]);
        kernel.row(pair % kernel.states(), pair / kernel.states(), row);
        boolean full = row.size() == kernel.states();
        for (int i = 0; full && i < row.size(); i++) full = row.index(i) == i;
        double[] next = new double[full ? 0 : row.size()];
        Arrays.setAll(next, row::index);
        return List.of(next, row.values());
      }

      @Override
      public int size() {
        return kernel.states() * kernel.actions();
      }
    };
  }
}
