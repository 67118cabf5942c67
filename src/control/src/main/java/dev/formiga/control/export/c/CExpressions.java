package dev.formiga.control.export.c;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.io.IOException;
import java.util.Locale;

/**
 * Turns an expression into C, with its variables' values in the array {@code state}, and those of
 * its signals in {@code signals}.
 */
final class CExpressions {
  private final CSource c;
  private final int variables;

  /** For expressions whose first slots are so many variables, and whose others are signals. */
  CExpressions(CSource c, int variables) {
    this.variables = variables;
    this.c = c;
  }

  /** Returns the C expression, after writing the functions that it needs. */
  String toC(Expression expression) throws IOException {
    if (expression instanceof Expression.Variable variable) {
      int slot = variable.slot();
      return slot < variables
          ? "state[" + slot + "]"
          : "formiga_real_at(signals + " + (slot - variables) + ")";
    }
    if (expression instanceof Expression.Unary unary) {
      return call(unary.operator(), toC(unary.argument()), "");
    }
    if (expression instanceof Expression.Binary binary) {
      return call(binary.operator(), toC(binary.left()), toC(binary.right()));
    }
    if (expression instanceof Expression.Conditional choice) {
      c.part("logic");
      return "formiga_if(%s, %s, %s)"
          .formatted(toC(choice.condition()), toC(choice.ifTrue()), toC(choice.ifFalse()));
    }
    double value = expression.evaluate(new double[0]);
    if (Double.isFinite(value)) return "FORMIGA_R(" + value + ")";
    return "formiga_over_zero(" + (int) Math.signum(value) + ")";
  }

  private String call(Operator operator, String a, String b) throws IOException {
    String function = "formiga_" + operator.name().toLowerCase(Locale.ROOT);
    String call = function + "(" + a + (operator.isUnary() ? "" : ", " + b) + ")";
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
      case POWER, MIN, MAX, EXP, LOG, SQRT, ABS, SIN, COS, TANH, FLOOR -> call;
      case AND, OR, NOT -> needing("logic", call);
      case SIGN, CEIL, ROUND, MOD, WRAP -> needing("rounding", call);
      case TAN, ASIN, ACOS, ATAN, ATAN2, HYPOT -> needing("trigonometry", call);
    };
  }

  private String needing(String part, String call) throws IOException {
    c.part(part);
    return call;
  }

  private static String compare(String a, String b, String lessSameMore) {
    return "formiga_compare(" + a + ", " + b + ", " + lessSameMore + ")";
  }
}
