package dev.formiga.control.model.plants.grid;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The names that a map gives to expressions: the pose, the position in metres and the actions. */
final class MapNames {
  /** What a condition on a cell may depend on. */
  static final List<String> CELL = List.of("row", "col");

  private MapNames() {}

  /** The pose's variables and then the action's, as the equations of other variables take them. */
  static ProductSpace inputs(CellSpace map, Motion motion) {
    List<Axis> axes = new ArrayList<>();
    axes.add(counting("row", map.rows()));
    axes.add(counting("col", map.columns()));
    axes.addAll(motion.axes());
    axes.add(counting("action", motion.actions().size()));
    return new ProductSpace(axes);
  }

  private static Axis counting(String name, int count) {
    return Axis.values(name, IntStream.range(0, count).asDoubleStream().toArray());
  }

  static Scope scope(CellSpace map, Motion motion, Location at) {
    Scope scope = Scope.EMPTY;
    for (Axis axis : inputs(map, motion).axes()) scope = scope.withVariable(axis, at);
    scope = scope.withMembers(motion.actions(), false);
    for (String action : motion.actions().names())
      scope = scope.withExpression(action, Formula.parse("action == " + action, at));
    MapFrame frame = map.frame();
    if (frame == null) return scope;
    double cos = StrictMath.cos(frame.yaw());
    double sin = StrictMath.sin(frame.yaw());
    return scope
        .withExpression("x", coordinate(frame, frame.originX(), cos, -sin, at))
        .withExpression("y", coordinate(frame, frame.originY(), sin, cos, at));
  }

  /**
   * One coordinate of a cell's centre, given how it grows to the right and upwards on the map. It
   * is rounded to the nanometre, so that a centre at 0.15 m compares as equal to 0.15.
   */
  private static Formula coordinate(
      MapFrame frame, double origin, double right, double up, Location at) {
    String sum = Double.toString(origin);
    if (right != 0) sum += " + (" + right + ")*(col + 0.5)*" + frame.cell();
    if (up != 0)
      sum += " + (" + up + ")*(" + frame.height() + " - (row + 0.5)*" + frame.cell() + ")";
    return Formula.parse("round(1e9*(" + sum + "))/1e9", at);
  }

  /** The free cells at which a condition holds, by their index. A null condition holds at none. */
  static BitSet cellsWhere(@Nullable Formula condition, CellSpace map, Scope scope) {
    BitSet cells = new BitSet();
    if (condition == null) return cells;
    Expression bound = condition.bind(CELL, scope);
    CellSpace plain = map.withExtras(List.of());
    double[] point = new double[CELL.size()];
    for (int cell = 0; cell < plain.size(); cell++) {
      plain.point(cell, point, 0);
      double value = bound.evaluate(point);
      if (Double.isNaN(value)) {
        Location at = condition.location();
        throw at.error(
            at.path() + " is not a number at " + plain.describe(point),
            "Write a condition that is defined at every free cell");
      }
      cells.set(cell, value != 0);
    }
    return cells;
  }
}
