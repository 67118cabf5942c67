package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.ValueCells;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads {@code ideal.action}, which may have a {@code log} of states and the actions taken there.
 */
final class DemonstrationReader {
  private final Plant plant;

  /** For each state that was shown, how often each action was. */
  private final Map<Integer, double[]> counts = new TreeMap<>();

  private DemonstrationReader(Plant plant) {
    this.plant = plant;
  }

  /** The factors that the node states. They are read when they are given to a builder. */
  static Consumer<Distribution.Builder> factors(Node node, Plant plant) {
    if (!node.isMap() || !node.has("log")) return DistributionReader.factors(node);
    return builder -> {
      DemonstrationReader reader = new DemonstrationReader(plant);
      reader.read(node.get("log"));
      double others =
          node.find("others").map(given -> given.number(0, Double.MAX_VALUE)).orElse(0.0);
      for (double[] row : reader.counts.values())
        Arrays.setAll(row, u -> row[u] > 0 ? row[u] : others);
      builder.weightsByState(plant.states(), reader.counts);
      Node rest = node.without("log");
      boolean sharesOthers = Stream.of("weights", "shares", "picture").anyMatch(node::has);
      DistributionReader.factors(sharesOthers ? rest : rest.without("others")).accept(builder);
    };
  }

  /** A controller's model holds each state's position and counts in place of the file's name. */
  private void read(Node log) {
    int actions = plant.actions().size();
    if (log.isStored() && log.isList()) {
      for (Node row : log.items()) {
        row.item(0).integer(0, plant.states().size() - 1);
        double[] stored = row.numbers(actions + 1);
        counts.put((int) stored[0], Arrays.copyOfRange(stored, 1, stored.length));
      }
    } else {
      Table.open(log.toFile(), plant.variables()).forEach(this::add);
      if (counts.isEmpty())
        throw log.error(log.text() + " has no row with a state and an action", "Add one");
    }
    List<double[]> rows = new ArrayList<>();
    counts.forEach(
        (state, row) -> {
          double[] stored = new double[actions + 1];
          stored[0] = state;
          System.arraycopy(row, 0, stored, 1, actions);
          rows.add(stored);
        });
    log.setContents(rows);
  }

  private void add(TableRow row) {
    int state = member(row, 0, plant.states());
    int action = member(row, plant.states().dimension(), plant.actions());
    if (state < 0 || action < 0) return;
    int actions = plant.actions().size();
    if (!counts.containsKey(state) && Integer.bitCount(counts.size()) == 1)
      Memory.require(row.place(), 2 * 24.0 * actions * counts.size(), "these demonstrations");
    counts.computeIfAbsent(state, shown -> new double[actions])[action]++;
  }

  /** The member that is nearest to the cells from a column on, or −1 if one of them is empty. */
  private static int member(TableRow row, int first, Space space) {
    double[] point = new double[space.dimension()];
    for (int v = 0; v < point.length; v++) {
      if (ValueCells.isMissing(row, first + v, space, v)) return -1;
      point[v] = ValueCells.read(row, first + v, space, v);
    }
    int index = space.contains(point) ? space.nearest(point) : -1;
    if (index >= 0) return index;
    throw row.error(
        space.describe(point) + " is not among the plant's values",
        "Correct the row, or let the plant hold that value");
  }
}
