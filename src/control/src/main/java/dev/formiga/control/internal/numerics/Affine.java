package dev.formiga.control.internal.numerics;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.Arrays;

/**
 * Recognises an expression that is a·x + b in its first slots, whatever it does with the others.
 */
public final class Affine {
  /** The degree of whatever is not a polynomial of at most second degree. */
  private static final int OTHER = 3;

  private final int variables;

  /** For expressions whose first {@code variables} slots are x. */
  public Affine(int variables) {
    this.variables = variables;
  }

  /** Whether it names none of the variables. */
  public boolean isFree(Expression e) {
    return degree(e) == 0;
  }

  /** Whether it is a·x + b. */
  public boolean isAffine(Expression e) {
    return degree(e) <= 1;
  }

  /** Whether it is a polynomial of at most second degree in them. */
  public boolean isQuadratic(Expression e) {
    return degree(e) <= 2;
  }

  /** 0, 1 or 2, or else {@link #OTHER}. */
  private int degree(Expression e) {
    if (e instanceof Expression.Variable variable) return variable.slot() < variables ? 1 : 0;
    if (e instanceof Expression.Unary unary) {
      int inner = degree(unary.argument());
      return inner == 0 || unary.operator() == Operator.NEGATE ? inner : OTHER;
    }
    if (!(e instanceof Expression.Binary binary)) {
      int[] degrees = e.arguments().stream().mapToInt(this::degree).toArray();
      int most = Arrays.stream(degrees).max().orElse(0);
      return most == 0 || (e instanceof Expression.Conditional && degrees[0] == 0) ? most : OTHER;
    }
    int left = degree(binary.left());
    int right = degree(binary.right());
    boolean squares = binary.right() instanceof Expression.Constant power && power.value() == 2;
    return Math.min(
        OTHER,
        switch (binary.operator()) {
          case ADD, SUBTRACT -> Math.max(left, right);
          case MULTIPLY -> left + right;
          case DIVIDE -> left + OTHER * right;
          case POWER -> squares ? 2 * left : OTHER * (left + right);
          default -> OTHER * (left + right);
        });
  }

  /** Writes an affine expression's a, from {@code offset} on. The slots hold the other values. */
  public void slopes(Expression e, double[] slots, double[] out, int offset) {
    Arrays.fill(out, offset, offset + variables, 0);
    addSlopes(e, 1, slots, out, offset);
  }

  private void addSlopes(Expression e, double factor, double[] slots, double[] out, int offset) {
    if (isFree(e)) return;
    if (e instanceof Expression.Variable variable) {
      out[offset + variable.slot()] += factor;
    } else if (e instanceof Expression.Unary negation) {
      addSlopes(negation.argument(), -factor, slots, out, offset);
    } else if (e instanceof Expression.Conditional choice) {
      boolean holds = choice.condition().evaluate(slots) != 0;
      addSlopes(holds ? choice.ifTrue() : choice.ifFalse(), factor, slots, out, offset);
    } else if (e instanceof Expression.Binary b) {
      Operator operator = b.operator();
      double left =
          operator == Operator.MULTIPLY
              ? b.right().evaluate(slots)
              : operator == Operator.DIVIDE ? 1 / b.right().evaluate(slots) : 1;
      double right =
          operator == Operator.MULTIPLY
              ? b.left().evaluate(slots)
              : operator == Operator.SUBTRACT ? -1 : 1;
      addSlopes(b.left(), factor * left, slots, out, offset);
      addSlopes(b.right(), factor * right, slots, out, offset);
    }
  }
}
