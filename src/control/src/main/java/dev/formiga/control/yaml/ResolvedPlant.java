package dev.formiga.control.yaml;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.CellSpace;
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
  static final List<String> FILE_KEYS = List.of("map", "cell", "unknown", "network");

  private ResolvedPlant() {}

  /** The values, as {@link StoredTree} takes them, for a plant and the node that it came from. */
  static Map<String, Object> keys(Node node, Plant plant) {
    return switch (node.get("type").text()) {
      case "markov" -> Map.of("transitions", transitions(((FinitePlant) plant).kernel(0)));
      case "grid" -> Map.of("rows", drawing((CellSpace) plant.states(), index -> true, '.'));
      case "boolean" -> Map.of("rules", NetworkReader.resolvedRules(node));
      case "equations" -> Map.of("constants", new TreeMap<>(plant.constants()));
      default -> Map.of();
    };
  }

  /** Draws a map, with the mark on each chosen state and "#" on every other cell. */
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
   * are left out when they are all the states in order. A row is made only when it is written.
   */
  private static List<List<double[]>> transitions(Kernel kernel) {
    Row row = new Row();
    return new AbstractList<>() {
      @Override
      public List<double[]> get(int pair) {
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
