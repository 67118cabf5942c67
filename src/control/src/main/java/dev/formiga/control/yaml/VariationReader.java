package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.Variation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads {@code simulation.vary}. */
final class VariationReader {
  private VariationReader() {}

  /**
   * Reads a variation for each constant. A lone {@code file} gives every constant that it has a
   * column for.
   */
  static void read(Node node, Plant plant, Simulation.Builder builder) {
    Set<String> constants = plant.constants().keySet();
    boolean hasTable = node.has("file") && !constants.contains("file");
    if (hasTable) readColumns(node.get("file"), List.copyOf(constants), builder);
    ErrorCollector problems = new ErrorCollector();
    (hasTable ? node.without("file") : node)
        .entries()
        .forEach((name, value) -> problems.check(() -> builder.vary(name, variation(name, value))));
    problems.throwIfAny();
  }

  private static Variation variation(String constant, Node node) {
    if (!node.isMap()) return new Variation.Scaled(node.number());
    if (node.allow("std", "file", "column").either("std", "file").equals("std"))
      return new Variation.Gaussian(node.allow("std").get("std").number());
    return column(node.get("file").toFile(), node.find("column").map(Node::text).orElse(constant));
  }

  private static void readColumns(Node named, List<String> constants, Simulation.Builder builder) {
    Path file = named.toFile();
    List<String> headers = Table.headers(file, constants);
    List<String> given =
        constants.stream().filter(constant -> Table.position(headers, constant) >= 0).toList();
    given.forEach(constant -> builder.vary(constant, column(file, constant)));
    if (!given.isEmpty()) return;
    throw named.error(
        named.text()
            + " has no column that is named after one of plant.constants; the columns are "
            + Names.list(headers),
        "Rename its columns, or give each constant its own, as in volume: {file: devices.csv, column: litres}");
  }

  private static Variation column(Path file, String name) {
    List<Double> values = new ArrayList<>();
    Table.open(file, List.of(name))
        .forEach(
            row -> {
              if (row.isTotal())
                throw row.error(
                    "this row is a total, and would be taken for a device", "Delete it");
              values.add(row.number(0));
            });
    return new Variation.Listed(file.toAbsolutePath().normalize().toString(), values);
  }
}
