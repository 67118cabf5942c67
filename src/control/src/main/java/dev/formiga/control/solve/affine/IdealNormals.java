package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.DIVIDE;
import static dev.formiga.runtime.expr.Operator.LOG;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;
import static dev.formiga.runtime.expr.Operator.SUBTRACT;
import static dev.formiga.runtime.expr.Operator.WRAP;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * An ideal of a plant with no grid, which is a normal for some of a space's variables. Its
 * expressions read some slots, of which t is the last. A point may have further entries.
 */
final class IdealNormals implements PathIdeal {
  final List<String> slots;
  private final Space space;
  private final Scope scope;

  // Each of these is null for a variable that has no normal.
  private final @Nullable NormalFormula[] formulas;
  private final @Nullable Expression[] means;
  private final @Nullable Expression[] stds;

  private final boolean[] varies;

  /** Binds the normals, which are given by the names of their variables. */
  IdealNormals(Space space, Map<String, NormalFormula> normals, List<String> slots, Scope scope) {
    this.space = space;
    this.slots = slots;
    this.scope = scope;
    varies = new boolean[space.dimension()];
    formulas = new NormalFormula[space.dimension()];
    means = new Expression[formulas.length];
    stds = new Expression[formulas.length];
    normals.forEach(
        (name, normal) -> {
          int v = space.variables().indexOf(name);
          formulas[v] = normal;
          means[v] = normal.mean().bind(slots, scope);
          Expression std = normal.std().bind(slots, scope);
          stds[v] = std;
          varies[v] = !Set.of("t").containsAll(std.names());
        });
  }

  /** The number of the space's variables. */
  int dimension() {
    return means.length;
  }

  /** Whether a variable's std names anything but t. */
  boolean varies(int variable) {
    return varies[variable];
  }

  /**
   * The slots of an ideal state for the move from a point of the plant, with a next state of 0. Any
   * entries after the point's t are kept.
   */
  double[] slotsOfMove(double[] point) {
    double[] move = new double[dimension() + point.length];
    System.arraycopy(point, 0, move, dimension(), point.length);
    move[slots.size() - 1]++;
    return move;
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

  /**
   * A variable's std at a point, which is infinite if it has no normal. A value that is not finite
   * and above 0 is refused, unless the std {@link #varies}. A search may try such a point, so the
   * result is then NaN.
   */
  @Override
  public double std(int variable, double[] point) {
    Expression std = stds[variable];
    NormalFormula formula = formulas[variable];
    if (std == null || formula == null) return Double.POSITIVE_INFINITY;
    if (std instanceof Constant known) return known.value();
    double value = std.evaluate(point);
    if (NormalFormula.isIdealStd(value)) return value;
    if (varies[variable]) return Double.NaN;
    int t = (int) point[slots.size() - 1];
    throw formula
        .std()
        .location()
        .error(
            formula.std().location().path() + " is " + Numbers.show(value) + " at step " + t,
            "Keep it finite and above 0");
  }

  /** Refuses a std that is not finite and above 0 at a point, which the words describe. */
  void requireStd(int variable, double[] point, String where) {
    // Where the plant's own state is undefined, the std is not at fault.
    if (!Vectors.isFinite(Arrays.copyOf(point, slots.size()))) return;
    Objects.requireNonNull(formulas[variable])
        .checkIdealStd(boundStd(variable).evaluate(point), slots, point, scope, where);
  }

  /** The std of a variable that has a normal. */
  Expression boundStd(int variable) {
    return Objects.requireNonNull(stds[variable]);
  }

  /** Where the scenario states it. */
  Location locationOfStd(int variable) {
    return Objects.requireNonNull(formulas[variable]).std().location();
  }

  /** Its logarithm. */
  Expression logStd(int variable) {
    return new Expression.Unary(LOG, boundStd(variable));
  }

  @Override
  public void addPrecision(double[] point, double multiple, DMatrixRMaj sum) {
    for (int v = 0; v < means.length; v++) {
      double std = std(v, point);
      sum.add(v, v, multiple / (std * std));
    }
  }

  /**
   * The logarithm of what divides a variable's density, less ½ ln 2π. With no normal, the variable
   * is uniform over its range.
   */
  double logWidth(int variable, double[] point) {
    if (concerns(variable)) return Math.log(std(variable, point));
    Axis axis = Objects.requireNonNull(space.axis(variable));
    return Math.log((axis.max() - axis.min()) / Math.sqrt(2 * Math.PI));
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

  /** A point at a step, whose other slots are 0. */
  double[] slotsAt(int t) {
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

  /** A variable that has a normal, less its mean, the short way round. */
  Expression gap(int variable) {
    return gap(variable, Objects.requireNonNull(means[variable]));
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
