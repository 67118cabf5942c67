package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Unary;
import dev.formiga.runtime.expr.Expression.Variable;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A value of one variable at which a condition changes. For {@code abs(level - 5) > 2} there are
 * two: 7 and 3.
 *
 * @param value an expression in t
 * @param holds the side of it on which the condition is sure to hold
 */
public record Boundary(Expression value, Side holds) {
  /**
   * The side is known where the variable stands alone in a comparison, and that comparison is the
   * whole condition or is joined to the rest by {@code or}.
   */
  public enum Side {
    ABOVE,
    BELOW,
    UNKNOWN
  }

  /**
   * Finds a condition's boundaries. A comparison gives none if it names another variable, or names
   * this one in more than one place.
   */
  public static List<Boundary> allOf(Expression condition, String variable) {
    return find(condition, variable, true);
  }

  /** Its value at step t, or NaN if the condition applies only at other steps. */
  public double at(long t) {
    double[] slots = new double[lastSlot(value) + 1];
    Arrays.fill(slots, (double) t);
    return value.evaluate(slots);
  }

  /** A part suffices if the whole condition holds whenever that part does. */
  private static List<Boundary> find(Expression part, String variable, boolean suffices) {
    if (part instanceof Binary comparison
        && isInequality(comparison.operator())
        && Set.of(variable, "t").containsAll(part.names())) {
      List<Expression> values = new ArrayList<>();
      Expression gap = new Binary(Operator.SUBTRACT, comparison.left(), comparison.right());
      solve(gap, new Expression.Constant(0), variable, values);
      Side side = suffices ? side(comparison) : Side.UNKNOWN;
      if (!values.isEmpty()) return values.stream().map(one -> new Boundary(one, side)).toList();
    }
    if (part instanceof Binary both
        && (both.operator() == Operator.AND || both.operator() == Operator.MULTIPLY)) {
      if (isTiming(both.left())) return during(both.left(), find(both.right(), variable, false));
      if (isTiming(both.right())) return during(both.right(), find(both.left(), variable, false));
    }
    boolean eachSuffices =
        suffices && part instanceof Binary join && join.operator() == Operator.OR;
    return part.arguments().stream()
        .flatMap(argument -> find(argument, variable, eachSuffices).stream())
        .toList();
  }

  private static boolean isTiming(Expression operand) {
    return operand.names().equals(Set.of("t"));
  }

  private static List<Boundary> during(Expression timing, List<Boundary> boundaries) {
    Expression none = new Expression.Constant(Double.NaN);
    return boundaries.stream()
        .map(one -> new Boundary(new Expression.Conditional(timing, one.value, none), one.holds))
        .toList();
  }

  private static Side side(Binary comparison) {
    boolean isGreater =
        comparison.operator() == Operator.GREATER || comparison.operator() == Operator.AT_LEAST;
    if (isAlone(comparison.left())) return isGreater ? Side.ABOVE : Side.BELOW;
    if (isAlone(comparison.right())) return isGreater ? Side.BELOW : Side.ABOVE;
    return Side.UNKNOWN;
  }

  private static boolean isAlone(Expression operand) {
    return operand instanceof Variable named && !named.name().equals("t");
  }

  private static int lastSlot(Expression expression) {
    if (expression instanceof Variable variable) return variable.slot();
    return expression.arguments().stream().mapToInt(Boundary::lastSlot).max().orElse(-1);
  }

  private static boolean isInequality(Operator operator) {
    return operator.isComparison() && operator != Operator.EQUAL && operator != Operator.UNEQUAL;
  }

  /** Adds the values of the variable at which {@code operand} equals {@code value}. */
  private static void solve(
      Expression operand, Expression value, String variable, List<Expression> found) {
    if (operand instanceof Variable named && named.name().equals(variable)) {
      found.add(value);
    } else if (operand instanceof Unary unary) {
      if (unary.operator() == Operator.ABS) solve(unary.argument(), value, variable, found);
      if (unary.operator() == Operator.ABS || unary.operator() == Operator.NEGATE)
        solve(unary.argument(), new Unary(Operator.NEGATE, value), variable, found);
    } else if (operand instanceof Binary binary) {
      boolean isLeft = binary.left().names().contains(variable);
      if (isLeft == binary.right().names().contains(variable)) return;
      Expression unknown = isLeft ? binary.left() : binary.right();
      Expression known = isLeft ? binary.right() : binary.left();
      Expression needed =
          switch (binary.operator()) {
            case ADD -> new Binary(Operator.SUBTRACT, value, known);
            case MULTIPLY -> new Binary(Operator.DIVIDE, value, known);
            case SUBTRACT ->
                isLeft
                    ? new Binary(Operator.ADD, value, known)
                    : new Binary(Operator.SUBTRACT, known, value);
            case DIVIDE ->
                isLeft
                    ? new Binary(Operator.MULTIPLY, value, known)
                    : new Binary(Operator.DIVIDE, known, value);
            default -> null;
          };
      if (needed != null) solve(unknown, needed, variable, found);
    }
  }
}
