package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.plants.graph.Edge;
import dev.formiga.control.model.plants.graph.GraphPlant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a {@code graph} plant, whose edges are a list or a CSV file. */
final class GraphReader {
  private final boolean directed;
  private final List<Edge> edges = new ArrayList<>();

  /** Where each edge was stated. */
  private final List<String> places = new ArrayList<>();

  private GraphReader(boolean directed) {
    this.directed = directed;
  }

  static GraphPlant read(Node node) {
    node.allow("type", "edges", "directed");
    GraphReader reader = new GraphReader(isDirected(node, false));
    Node edges = node.get("edges");
    if (edges.isList()) edges.items().forEach(reader::addItem);
    else reader.addTable((edges.isMap() ? edges.allow("file").get("file") : edges).toFile());
    return new GraphPlant(reader.edges, edges, reader.places::get);
  }

  /** The edges as {@link StoredTree} takes them, with no file and no default. */
  static List<Map<String, Object>> resolvedEdges(GraphPlant plant) {
    return plant.edges().stream()
        .<Map<String, Object>>map(
            edge ->
                new TreeMap<>(
                    Map.of(
                        "from", edge.from(),
                        "to", edge.to(),
                        "steps", (double) edge.steps(),
                        "directed", Boolean.toString(edge.directed()))))
        .toList();
  }

  private static boolean isDirected(Node node, boolean otherwise) {
    return node.find("directed").map(Node::isTrue).orElse(otherwise);
  }

  private void addItem(Node item) {
    places.add(item.place());
    if (item.isMap()) {
      item.allow("from", "to", "steps", "directed");
      edges.add(
          new Edge(
              item.get("from").text(),
              item.get("to").text(),
              item.find("steps").map(GraphReader::steps).orElse(1),
              isDirected(item, directed)));
      return;
    }
    List<Node> parts = item.isList() ? item.items() : List.of();
    if (parts.size() != 2 && parts.size() != 3)
      throw item.error(
          item.path() + " is not an edge", "Write it as [from, to] or [from, to, steps]");
    int steps = parts.size() == 3 ? steps(parts.get(2)) : 1;
    edges.add(new Edge(parts.get(0).text(), parts.get(1).text(), steps, directed));
  }

  private static int steps(Node node) {
    return node.integer(1, Limits.STATES);
  }

  private void addTable(Path file) {
    Table table = Table.open(file, List.of("from", "to"), List.of("steps"));
    table.forEach(
        row -> {
          double steps = !table.has(2) || row.text(2).isEmpty() ? 1 : row.number(2);
          if (steps != Math.rint(steps) || steps < 1 || steps > Limits.STATES)
            throw row.error(
                "this edge takes " + Names.quote(row.text(2)) + " steps",
                "Give a whole number from 1 to " + Limits.STATES);
          places.add(row.place());
          edges.add(new Edge(row.text(0), row.text(1), (int) steps, directed));
        });
  }
}
