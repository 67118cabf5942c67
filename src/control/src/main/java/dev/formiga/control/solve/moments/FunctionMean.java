package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The mean over a class of agents of a cost or an output. The parts of it that are at most
 * quadratic are exact, and each other part is a {@link Quadrature} over the variables that it
 * names. An instance serves one thread.
 */
final class FunctionMean {
  private final int width;
  private final int slots;
  private final boolean seesDraws;
  private final Variables variables;
  private final List<Quadrature> others = new ArrayList<>();
  private final @Nullable QuadraticCost quadratic;
  private final boolean isAffine;

  /** What a function is of. */
  enum Argument {
    STATE,
    /** The state and the action that is taken. */
    PAIR,
    /** The state and the draw, before that is clamped. */
    DRAW
  }

  /** Takes an expression that is bound to a plant's slots. */
  FunctionMean(Expression bound, Plant plant, Argument argument) {
    variables = new Variables(plant.states(), plant.actions());
    width = argument == Argument.STATE ? variables.n() : variables.width();
    slots = plant.slots().size();
    seesDraws = argument == Argument.DRAW;

    Affine degree = new Affine(width);
    Expression exact = null;
    Map<List<Integer>, Expression> byEntries = new LinkedHashMap<>();
    for (Expression part : parts(bound, degree)) {
      Set<String> names = part.names();
      List<Integer> entries =
          IntStream.range(0, width)
              .filter(j -> names.contains(plant.variables().get(j)))
              .boxed()
              .toList();
      if (degree.isQuadratic(part) && entries.stream().noneMatch(variables::isPeriodic))
        exact = exact == null ? part : sum(exact, part);
      else byEntries.merge(entries, part, FunctionMean::sum);
    }
    quadratic = exact == null ? null : new QuadraticCost(exact, null, plant.slots(), width);
    byEntries.forEach((entries, part) -> others.add(quadrature(entries, part)));
    isAffine = others.isEmpty() && degree.isAffine(bound);
  }

  /** Takes a scenario's cost or output, which may be Java code. */
  static FunctionMean of(Optional<? extends Cost> function, Plant plant, Argument argument) {
    Cost stated = function.orElse(null);
    if (stated instanceof Quantity written)
      return new FunctionMean(
          written.formula().bind(plant.slots(), plant.scope()), plant, argument);
    FunctionMean coded = new FunctionMean(new Expression.Constant(0), plant, argument);
    if (stated != null) coded.addCode(stated);
    return coded;
  }

  private void addCode(Cost code) {
    int n = variables.n();
    Quadrature.Integrand values =
        (t, columns, count) -> {
          Points points = new Points(n, count);
          System.arraycopy(columns, 0, points.state, 0, n);
          double[] costs = new double[count];
          code.evaluate(t, points, Arrays.copyOfRange(columns, n, width), costs);
          return costs;
        };
    others.add(new Quadrature(values, IntStream.range(0, width).toArray(), variables, true));
  }

  private Quadrature quadrature(List<Integer> entries, Expression part) {
    ColumnExpression compiled = new ColumnExpression(part, slots - 1);
    return new Quadrature(
        (t, columns, count) -> compiled.evaluate(columns, pointAt(t), count),
        entries.stream().mapToInt(Integer::intValue).toArray(),
        variables,
        !seesDraws);
  }

  private double[] pointAt(int t) {
    double[] point = new double[slots];
    point[slots - 1] = t;
    return point;
  }

  private static Expression sum(Expression one, Expression other) {
    return new Expression.Binary(Operator.ADD, one, other);
  }

  /** The terms of a sum, with any factor that names no variable multiplied into each. */
  private static List<Expression> parts(Expression whole, Affine degree) {
    if (whole instanceof Expression.Unary unary && unary.operator() == Operator.NEGATE)
      return map(parts(unary.argument(), degree), FunctionMean::negated);
    if (!(whole instanceof Expression.Binary binary) || degree.isFree(whole)) return List.of(whole);
    Operator operator = binary.operator();
    Expression left = binary.left();
    Expression right = binary.right();
    if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
      List<Expression> both = new ArrayList<>(parts(left, degree));
      both.addAll(parts(operator == Operator.ADD ? right : negated(right), degree));
      return both;
    }
    if ((operator == Operator.MULTIPLY || operator == Operator.DIVIDE) && degree.isFree(right))
      return map(parts(left, degree), part -> new Expression.Binary(operator, part, right));
    if (operator == Operator.MULTIPLY && degree.isFree(left))
      return map(parts(right, degree), part -> new Expression.Binary(operator, left, part));
    return List.of(whole);
  }

  private static Expression negated(Expression part) {
    return new Expression.Unary(Operator.NEGATE, part);
  }

  private static List<Expression> map(List<Expression> parts, UnaryOperator<Expression> change) {
    return parts.stream().map(change).toList();
  }

  /** Whether it is at most quadratic, so that a normal's moments give its mean exactly. */
  boolean isQuadratic() {
    return others.isEmpty();
  }

  /** Whether it is a·z + b, and so is normal if z is. */
  boolean isAffine() {
    return isAffine && others.isEmpty();
  }

  /** Its mean at a t, with the derivatives by the moments before any clamping. */
  Expansion at(int t, ClampedNormal agents) {
    return sum(t, agents, other -> other.at(t, agents.drawn));
  }

  /** The same, with each {@link Quadrature#byDifferences}. */
  Expansion byDifferences(int t, ClampedNormal agents, double[] steps) {
    return sum(t, agents, other -> other.byDifferences(t, agents.drawn, steps));
  }

  private Expansion sum(int t, ClampedNormal agents, Function<Quadrature, Expansion> ofOther) {
    Expansion sum = Expansion.zero(width);
    if (quadratic != null) {
      MultivariateNormal seen = seesDraws ? agents.drawn : agents.clamped;
      double[] point = pointAt(t);
      System.arraycopy(seen.mean().getDDRM().data, 0, point, 0, width);
      quadratic.expand(point, sum.slope().getDDRM().data, sum.curvature().getDDRM());
      sum =
          Expansion.ofQuadratic(
              quadratic.at(point), sum.slope(), sum.curvature(), seen.covariance());
      if (!seesDraws) sum = agents.beforeClamping(sum);
    }
    for (Quadrature other : others) sum = sum.plus(1, ofOther.apply(other));
    return sum;
  }
}
