package dev.formiga.control.model.plants.grid;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.floor.Clearance;
import dev.formiga.control.model.plants.equations.EquationsBuilder;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds and checks a robot on a map. Each method stands for the scenario's key of that name. */
public final class GridBuilder {
  /** The memory that {@link GridMoves} needs for one pose. */
  private static final double BYTES_PER_POSE = 24;

  private final Location location;
  private final List<Map.Entry<String, Formula>> zones = new ArrayList<>();
  private final CellSpace map;
  private Motion motion = Motion.STEP;
  private double slip;
  private double radius;
  private @Nullable Formula closed;
  private Consumer<EquationsBuilder> variables = unused -> {};

  /** Starts a robot on a map, which was stated at a location that messages will point at. */
  public GridBuilder(CellSpace map, Location location) {
    this.map = map;
    this.location = location;
  }

  /** Sets how the robot moves. The default is {@link Motion#STEP}. */
  public GridBuilder motion(Motion how) {
    motion = how;
    return this;
  }

  /** Sets the probability that an action goes wrong. The default is 0. */
  public GridBuilder slip(double probability) {
    slip = Checks.within(location.near("slip"), probability, 0, 1);
    return this;
  }

  /** Leaves out the cells whose centre is nearer than this to any point of a blocked cell. */
  public GridBuilder radius(double metres) {
    Location at = location.near("radius");
    if (map.frame() == null)
      throw at.error("the map has no size in metres", "Give it a frame, with withFrame");
    radius = Checks.within(at, metres, 0, Double.POSITIVE_INFINITY);
    return this;
  }

  /** Names a condition on the cell, for any expression to use. */
  public GridBuilder zone(String name, String condition) {
    Location at = location.near("zones").near(name);
    // It is parsed alone first, so that a message about its syntax counts the user's characters.
    String text = Formula.parse(condition, at).text();
    zones.add(Map.entry(name, Formula.parse("(" + text + ") != 0", at)));
    return this;
  }

  /** Sets the condition on the cells that cannot be entered from an open one. */
  public GridBuilder closed(String condition) {
    closed = Formula.parse(condition, location.near("closed"));
    return this;
  }

  /**
   * Adds state variables, constants, named expressions and random draws, but no actions. Their
   * equations see the pose that a move starts from, and the chosen {@code action}.
   */
  public GridBuilder variables(Consumer<EquationsBuilder> equations) {
    variables = variables.andThen(equations);
    return this;
  }

  /**
   * Makes the plant.
   *
   * @throws dev.formiga.control.io.InputException if it is too large, or if a name is unknown or
   *     has two meanings
   */
  public GridPlant build() {
    return build((scope, inputs) -> EquationsBuilder.within(scope, inputs, variables));
  }

  /**
   * Makes the plant for the reader of scenarios.
   *
   * @param reader makes the equations, given the map's names and the equations' action variables
   */
  @SuppressWarnings("exports") // Only Formiga's own reader has a use for a scope.
  public GridPlant build(BiFunction<Scope, ProductSpace, EquationsPlant> reader) {
    CellSpace cells =
        radius == 0 ? map : Clearance.of(map).clearCells(map, radius, location.near("radius"));
    double poses = (double) cells.cellCount() * motion.headings();
    int actions = motion.actions().size();
    Limits.requirePlant(location.place(), poses, actions, "Use a smaller or coarser map");
    Memory.require(location.place(), BYTES_PER_POSE * poses, "this map");
    Scope scope = MapNames.scope(cells, motion, location);
    for (Map.Entry<String, Formula> zone : zones)
      scope = scope.withExpression(zone.getKey(), zone.getValue());
    EquationsPlant equations = reader.apply(scope, MapNames.inputs(cells, motion));
    for (Map.Entry<String, Formula> zone : zones)
      zone.getValue().bind(MapNames.CELL, equations.scope());
    Limits.requirePlant(
        location.place(),
        poses * equations.states().size(),
        actions,
        "Use a coarser map, or fewer points");
    return new GridPlant(cells, motion, slip, closed, equations);
  }
}
