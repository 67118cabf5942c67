package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.DIVIDE;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;
import static dev.formiga.runtime.expr.Operator.SUBTRACT;
import static dev.formiga.runtime.expr.Operator.WRAP;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * An ideal of a plant with no grid, which is a normal for some of a space's variables. Its
 * expressions read some slots, of which t is the last. A std names no variable.
 */
final class IdealNormals implements PathIdeal {
  final List<String> slots;
  private final Space space;

  // Each of these is null for a variable that has no normal.
  private final @Nullable NormalFormula[] formulas;
  private final @Nullable Expression[] means;
  private final @Nullable Expression[] stds;

  /** Binds the normals, which are given by the names of their variables. */
  IdealNormals(Space space, Map<String, NormalFormula> normals, List<String> slots, Scope scope) {
    this.space = space;
    this.slots = slots;
    formulas = new NormalFormula[space.dimension()];
    means = new Expression[formulas.length];
    stds = new Expression[formulas.length];
    normals.forEach(
        (name, normal) -> {
          int v = space.variables().indexOf(name);
          formulas[v] = normal;
          means[v] = normal.mean().bind(slots, scope);
          stds[v] = normal.std().bind(slots, scope);
        });
  }

  /** Whether a variable has a normal. */
  boolean concerns(int variable) {
    return means[variable] != null;
  }

  /** A variable's mean at a point. With no normal, it is the middle of its range. */
  @Override
  public double mean(int variable, double[] point) {
    Expression mean = means[variable];
    Axis axis = Objects.requireNonNull(space.axis(variable));
    return mean == null ? (axis.min() + axis.max()) / 2 : mean.evaluate(point);
  }

  /** A variable's std at a step, which is infinite if it has no normal. */
  @Override
  public double std(int variable, int t) {
    Expression std = stds[variable];
    NormalFormula formula = formulas[variable];
    if (std == null || formula == null) return Double.POSITIVE_INFINITY;
    if (std instanceof Constant known) return known.value();
    double value = std.evaluate(slotsAt(t));
    if (value > 0 && Double.isFinite(value)) return value;
    throw formula
        .std()
        .location()
        .error(
            formula.std().location().path() + " is " + Numbers.show(value) + " at step " + t,
            "Keep it finite and above 0");
  }

  @Override
  public void addPrecision(int t, double multiple, DMatrixRMaj sum) {
    for (int v = 0; v < means.length; v++) sum.add(v, v, multiple / (std(v, t) * std(v, t)));
  }

  /**
   * The logarithm of what divides a variable's density, less ½ ln 2π. With no normal, the variable
   * is uniform over its range.
   */
  double logWidth(int variable, int t) {
    Axis axis = Objects.requireNonNull(space.axis(variable));
    return Math.log(
        concerns(variable) ? std(variable, t) : (axis.max() - axis.min()) / Math.sqrt(2 * Math.PI));
  }

  /** Σ z²/2, where z is a variable's distance from its mean, the short way round, in its std. */
  @Override
  public Expression halfSquares() {
    return halfSquares(UnaryOperator.identity());
  }

  @Override
  public Expression halfSquaresAt(int t) {
    return halfSquares(parameter -> new Constant(parameter.evaluate(slotsAt(t))));
  }

  private double[] slotsAt(int t) {
    double[] point = new double[slots.size()];
    point[point.length - 1] = t;
    return point;
  }

  private Expression halfSquares(UnaryOperator<Expression> parameter) {
    Expression sum = new Constant(0);
    for (int v = 0; v < means.length; v++) {
      Expression mean = means[v];
      Expression std = stds[v];
      if (mean == null || std == null) continue;
      Expression z = new Binary(DIVIDE, gap(v, parameter.apply(mean)), parameter.apply(std));
      sum = new Binary(ADD, sum, new Binary(MULTIPLY, z, z));
    }
    return new Binary(MULTIPLY, new Constant(0.5), sum);
  }

  private Expression gap(int variable, Expression mean) {
    String name = space.variables().get(variable);
    Expression gap = new Binary(SUBTRACT, new Expression.Variable(name, slots.indexOf(name)), mean);
    Axis circle = space.circle(variable);
    if (circle == null) return gap;
    Expression radius = new Constant((circle.max() - circle.min()) / (2 * Math.PI));
    return new Binary(
        MULTIPLY, radius, new Expression.Unary(WRAP, new Binary(DIVIDE, gap, radius)));
  }
}
