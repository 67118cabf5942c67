package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import java.util.ArrayList;
import java.util.List;

/**
 * Every {@link VaryingStd} of a problem's ideals, whose gaps' moments are the last entries of its
 * points. Most problems have none. Threads may share an instance.
 */
final class VaryingStds {
  /** The names of those entries. */
  final List<String> momentNames = new ArrayList<>();

  /** The first of them. */
  final int first;

  private final PathModel model;
  private final List<VaryingStd> all = new ArrayList<>();

  VaryingStds(PathModel model, int first) {
    this.model = model;
    this.first = first;
    if (model.action() instanceof IdealNormals action) add(action, 0);
    model.move().ifPresent(move -> add(move, move.dimension()));
  }

  private void add(IdealNormals ideal, int shift) {
    for (int v = 0; v < ideal.dimension(); v++) {
      if (!ideal.varies(v)) continue;
      VaryingStd std = new VaryingStd(model, ideal, v, shift, first + momentNames.size());
      momentNames.addAll(std.momentNames);
      all.add(std);
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** A cost of a point, plus the ideal action's width terms at an effort. */
  Expression plusActionWidths(Expression cost, double effort) {
    return plusWidths(cost, effort, false);
  }

  /** A cost in the slots of the ideal state, plus that ideal's width terms. */
  Expression plusMoveWidths(Expression cost) {
    return plusWidths(cost, 1, true);
  }

  private Expression plusWidths(Expression cost, double weight, boolean ofMove) {
    Expression sum = cost;
    for (VaryingStd std : all) {
      if (std.isOfMove() != ofMove) continue;
      sum = new Binary(ADD, sum, new Binary(MULTIPLY, new Constant(weight), std.widthTerms));
    }
    return sum;
  }

  /** The sum of each {@link VaryingStd#countedTwice}, with a weight for the ideal action's. */
  double countedTwice(double[] point, double actionWeight) {
    double sum = 0;
    for (VaryingStd std : all) {
      double weight = std.isOfMove() ? 1 : actionWeight;
      if (weight != 0) sum += weight * std.countedTwice(point);
    }
    return sum;
  }

  /** Gives a point the moments of gaps that are as wide as the ideals there. */
  void guessMoments(double[] point) {
    for (VaryingStd std : all) std.guessMoments(point);
  }

  /** Writes each gap's moments and their units, as {@link VaryingStd#measure} does. */
  void measure(StepSpread spread, double[] moments, double[] units) {
    for (VaryingStd std : all) std.measure(spread, moments, units);
  }

  /** Refuses a std that is not finite and above 0 at a point, which the words describe. */
  void requireAt(double[] point, String where) {
    for (VaryingStd std : all) std.requireAt(point, where);
  }

  /** Refuses such a std of the ideal action at the first point, whose action is not yet known. */
  void requireAtStart(double[] first) {
    for (VaryingStd std : all) {
      if (!std.isOfMove()) std.requireAt(first, "where the path begins");
    }
  }

  /** Refuses such a std, or one that is too steep, where runs are likely to be. */
  void requireNear(StepSpread spread, PathProblem problem) {
    requireAt(spread.point(), "on the path");
    for (VaryingStd std : all) std.requireNear(spread, problem);
  }
}
