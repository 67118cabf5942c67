package dev.formiga.control.model.plants.grid;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.PlantSizeLimits;
import dev.formiga.control.yaml.RosMap;
import dev.formiga.control.yaml.TextMap;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import java.util.List;
import java.util.Locale;

/**
 * A robot on a map. Each move other than the chosen one happens with slip/4; a blocked one stays.
 */
public final class GridPlant implements FinitePlant {
  private static final NamedSpace MOVES =
      new NamedSpace("action", List.of("stay", "north", "east", "south", "west"));

  private final CellSpace states;
  private final GridKernel kernel;

  private GridPlant(CellSpace states, double slip) {
    this.states = states;
    this.kernel = new GridKernel(states, slip);
  }

  public static GridPlant read(Node node) {
    node.allow("type", "rows", "map", "cell", "slip", "unknown");
    double slip = node.find("slip").map(value -> value.number(0, 1)).orElse(0.0);
    CellSpace cells = cells(node);
    PlantSizeLimits.require(node, cells.size(), MOVES.size());
    Memory.require(node.place(), 20.0 * cells.size(), "this map");
    return new GridPlant(cells, slip);
  }

  private static CellSpace cells(Node node) {
    boolean inline = node.either("rows", "map").equals("rows");
    if (!inline && node.get("map").text().toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml")) {
      return RosMap.read(node.get("map").toFile(), node.find("cell"), unknownIsBlocked(node));
    }
    if (node.has("unknown"))
      throw node.get("unknown")
          .error("only a ROS map has unexplored space", "Remove plant.unknown");
    if (node.has("cell"))
      throw node.get("cell")
          .error("only a ROS map has a size in metres to coarsen", "Remove plant.cell");
    return inline ? TextMap.read(node.get("rows")) : TextMap.read(node.get("map").toFile());
  }

  private static boolean unknownIsBlocked(Node node) {
    return node.find("unknown")
        .map(value -> value.choice("blocked", "free").equals("blocked"))
        .orElse(true);
  }

  @Override
  public CellSpace states() {
    return states;
  }

  @Override
  public NamedSpace actions() {
    return MOVES;
  }

  @Override
  public Kernel kernel(int t) {
    return kernel;
  }

  @Override
  public BlockedMoves blockedMoves() {
    return new BlockedMoves(kernel::blockedAt);
  }
}
