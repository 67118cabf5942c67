package dev.formiga.simulator.metrics;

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
 * Finds the values of one variable at which a condition changes. For {@code abs(level - 5) > 2}
 * they are 7 and 3.
 */
final class Boundaries {
  private Boundaries() {}

  /**
   * The boundaries as expressions in t. A comparison gives none if it names another variable, or
   * names this one in more than one place.
   */
  static List<Expression> of(Expression condition, String variable) {
    List<Expression> found = new ArrayList<>();
    if (condition instanceof Binary comparison && isInequality(comparison.operator())) {
      if (Set.of(variable, "t").containsAll(condition.names())) {
        Expression gap = new Binary(Operator.SUBTRACT, comparison.left(), comparison.right());
        solve(gap, new Expression.Constant(0), variable, found);
      }
      if (!found.isEmpty()) return found;
    }
    for (Expression argument : condition.arguments()) found.addAll(of(argument, variable));
    return found;
  }

  /** A boundary's value at a step. */
  static double at(Expression boundary, int t) {
    double[] slots = new double[lastSlot(boundary) + 1];
    Arrays.fill(slots, t);
    return boundary.evaluate(slots);
  }

  private static int lastSlot(Expression expression) {
    if (expression instanceof Variable variable) return variable.slot();
    return expression.arguments().stream().mapToInt(Boundaries::lastSlot).max().orElse(-1);
  }

  private static boolean isInequality(Operator operator) {
    return operator.isComparison() && operator != Operator.EQUAL && operator != Operator.UNEQUAL;
  }

  /** Adds the values of the variable at which {@code side} equals {@code value}. */
  private static void solve(
      Expression side, Expression value, String variable, List<Expression> found) {
    if (side instanceof Variable named && named.name().equals(variable)) {
      found.add(value);
    } else if (side instanceof Unary unary) {
      if (unary.operator() == Operator.ABS) solve(unary.argument(), value, variable, found);
      if (unary.operator() == Operator.ABS || unary.operator() == Operator.NEGATE)
        solve(unary.argument(), new Unary(Operator.NEGATE, value), variable, found);
    } else if (side instanceof Binary binary) {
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
