package dev.formiga.control.internal.numerics;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A bound expression, evaluated over a block of items one operator at a time. The first slots are
 * columns, with a value for each item; the rest are common to all, and the parts that name only
 * those are computed once. For one thread at a time.
 */
public final class ColumnExpression {
  private final int columnSlots;
  private final List<double[]> registers = new ArrayList<>();
  private final boolean common;
  private final Expression expression;
  private final Compiled root;

  private interface Compiled {
    double[] of(double[][] columns, double[] slots, int n);
  }

  /** Compiles an expression whose slots below {@code columnSlots} are columns. */
  public ColumnExpression(Expression bound, int columnSlots) {
    this.columnSlots = columnSlots;
    this.expression = bound;
    this.common = isCommon(bound);
    this.root = compile(bound, 0);
  }

  /** Whether all items have the same value. */
  public boolean isCommon() {
    return common;
  }

  /** That value, if {@link #isCommon}. */
  public double common(double[] slots) {
    return expression.evaluate(slots);
  }

  /**
   * The first {@code count} items' values, to read until the next call. It may be one of the
   * columns.
   *
   * @param slots the common values, each at its slot's number
   */
  public double[] evaluate(double[][] columns, double[] slots, int count) {
    return root.of(columns, slots, count);
  }

  private boolean isCommon(Expression part) {
    if (part instanceof Expression.Variable variable) return variable.slot() >= columnSlots;
    return part.arguments().stream().allMatch(this::isCommon);
  }

  /** A part leaves its result in register {@code depth}, and may use those above. */
  private Compiled compile(Expression part, int depth) {
    if (isCommon(part)) {
      return (columns, slots, n) -> {
        double[] out = register(depth, n);
        Arrays.fill(out, 0, n, part.evaluate(slots));
        return out;
      };
    }
    if (part instanceof Expression.Variable variable)
      return (columns, slots, n) -> columns[variable.slot()];
    if (part instanceof Expression.Unary unary)
      return onItself(unary.operator(), unary.argument(), depth);
    if (part instanceof Expression.Binary binary) return binary(binary, depth);
    return (columns, slots, n) -> {
      double[] out = register(depth, n);
      double[] point = Arrays.copyOf(slots, Math.max(slots.length, columnSlots));
      for (int i = 0; i < n; i++) {
        for (int slot = 0; slot < columnSlots; slot++)
          if (columns[slot] != null) point[slot] = columns[slot][i];
        out[i] = part.evaluate(point);
      }
      return out;
    };
  }

  private Compiled onItself(Operator operator, Expression argument, int depth) {
    Compiled inner = compile(argument, depth);
    return (columns, slots, n) -> {
      double[] a = inner.of(columns, slots, n);
      double[] out = register(depth, n);
      Columns.apply(operator, a, a, out, n);
      return out;
    };
  }

  private Compiled binary(Expression.Binary part, int depth) {
    Operator operator = part.operator();
    Expression left = part.left();
    Expression right = part.right();
    if (right instanceof Expression.Constant constant) {
      double c = constant.value();
      if (operator == Operator.POWER && c == 2) return onItself(Operator.MULTIPLY, left, depth);
      if (operator == Operator.DIVIDE && Math.abs(c) == Math.scalb(1.0, Math.getExponent(c))) {
        return withCommon(Operator.MULTIPLY, left, new Expression.Constant(1 / c), 1, depth);
      }
    }
    if (operator == Operator.ADD
        || operator == Operator.SUBTRACT
        || operator == Operator.MULTIPLY) {
      if (isCommon(right)) return withCommon(operator, left, right, 1, depth);
      if (isCommon(left)) return withCommon(operator, right, left, -1, depth);
    }
    Compiled first = compile(left, depth);
    Compiled second = compile(right, depth + 1);
    return (columns, slots, n) -> {
      double[] out = register(depth, n);
      Columns.apply(operator, first.of(columns, slots, n), second.of(columns, slots, n), out, n);
      return out;
    };
  }

  /** A sum, product or difference with a common value; the sign is the column's in a difference. */
  private Compiled withCommon(
      Operator operator, Expression column, Expression value, int sign, int depth) {
    Compiled inner = compile(column, depth);
    return (columns, slots, n) -> {
      double[] a = inner.of(columns, slots, n);
      double[] out = register(depth, n);
      double c = value.evaluate(slots);
      switch (operator) {
        case ADD -> Columns.affine(1, a, c, out, n);
        case SUBTRACT -> Columns.affine(sign, a, -sign * c, out, n);
        default -> Columns.affine(c, a, -0.0, out, n);
      }
      return out;
    };
  }

  private double[] register(int depth, int n) {
    while (registers.size() <= depth) registers.add(new double[0]);
    if (registers.get(depth).length < n) registers.set(depth, new double[n]);
    return registers.get(depth);
  }
}
