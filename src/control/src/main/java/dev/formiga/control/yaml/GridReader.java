package dev.formiga.control.yaml;

import dev.formiga.control.expr.Signal;
import dev.formiga.control.model.plants.grid.GridBuilder;
import dev.formiga.control.model.plants.grid.GridPlant;
import dev.formiga.control.model.plants.grid.Motion;
import dev.formiga.runtime.space.CellSpace;
import java.util.List;
import java.util.Locale;

/** Reads a {@code grid} plant. */
final class GridReader {
  private GridReader() {}

  static GridPlant read(Node node, List<Signal> signals, double period) {
    node.allow(
        "type",
        "rows",
        "map",
        "cell",
        "origin",
        "unknown",
        "radius",
        "slip",
        "motion",
        "zones",
        "closed",
        "state",
        "next",
        "random",
        "constants",
        "let");
    boolean ros =
        node.either("rows", "map").equals("map")
            && node.get("map").text().toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml");
    GridBuilder builder = new GridBuilder(ros ? rosMap(node) : textMap(node), node);
    // A ROS map has already measured the radius from its pixels, which are finer than its cells.
    if (!ros) node.find("radius").ifPresent(radius -> builder.radius(radius.number()));
    node.find("slip").ifPresent(slip -> builder.slip(slip.number(0, 1)));
    if (node.has("motion") && node.get("motion").choice("step", "turn").equals("turn"))
      builder.motion(Motion.TURN);
    node.entriesUnder("zones").forEach((name, condition) -> builder.zone(name, condition.text()));
    node.find("closed").ifPresent(condition -> builder.closed(condition.text()));
    return builder.build(
        (scope, inputs) ->
            EquationsReader.within(node, scope.withSignals(signals), inputs, period));
  }

  private static CellSpace rosMap(Node node) {
    if (node.has("origin"))
      throw node.get("origin").error("a ROS map gives its own origin", "Remove plant.origin");
    boolean unknownIsBlocked =
        node.find("unknown")
            .map(value -> value.choice("blocked", "free").equals("blocked"))
            .orElse(true);
    return RosMap.read(
        node.get("map").toFile(), node.find("cell"), node.find("radius"), unknownIsBlocked);
  }

  private static CellSpace textMap(Node node) {
    if (node.has("unknown"))
      throw node.get("unknown")
          .error("only a ROS map has unexplored space", "Remove plant.unknown");
    CellSpace cells =
        node.has("rows") ? TextMap.read(node.get("rows")) : TextMap.read(node.get("map").toFile());
    double cell = node.find("cell").map(Node::positive).orElse(1.0);
    return cells.withFrame(RosMap.frame(cell, cells.rows() * cell, node));
  }
}
