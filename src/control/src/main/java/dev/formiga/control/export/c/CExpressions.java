package dev.formiga.control.export.c;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.Locale;

/** Turns an expression into C, with its variables' values in the array {@code state}. */
final class CExpressions {
  private CExpressions() {}

  static String toC(Expression expression) {
    if (expression instanceof Expression.Variable variable) return "state[" + variable.slot() + "]";
    if (expression instanceof Expression.Unary unary) {
      return call(unary.operator(), toC(unary.argument()), "");
    }
    if (expression instanceof Expression.Binary binary) {
      return call(binary.operator(), toC(binary.left()), toC(binary.right()));
    }
    double value = expression.evaluate(new double[0]);
    if (Double.isFinite(value)) return "FORMIGA_R(" + value + ")";
    return "formiga_over_zero(" + (int) Math.signum(value) + ")";
  }

  private static String call(Operator operator, String a, String b) {
    String function = "formiga_" + operator.name().toLowerCase(Locale.ROOT);
    return switch (operator) {
      case ADD -> "(" + a + " + " + b + ")";
      case SUBTRACT -> "(" + a + " - " + b + ")";
      case MULTIPLY -> "(" + a + " * " + b + ")";
      case DIVIDE -> "(" + a + " / " + b + ")";
      case NEGATE -> "(-" + a + ")";
      case LESS -> compare(a, b, "1, 0, 0");
      case AT_MOST -> compare(a, b, "1, 1, 0");
      case GREATER -> compare(a, b, "0, 0, 1");
      case AT_LEAST -> compare(a, b, "0, 1, 1");
      case EQUAL -> compare(a, b, "0, 1, 0");
      case UNEQUAL -> compare(a, b, "1, 0, 1");
      case POWER, MIN, MAX -> function + "(" + a + ", " + b + ")";
      case EXP, LOG, SQRT, ABS, SIN, COS, TANH, FLOOR -> function + "(" + a + ")";
    };
  }

  private static String compare(String a, String b, String lessSameMore) {
    return "formiga_compare(" + a + ", " + b + ", " + lessSameMore + ")";
  }
}
