package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import java.util.List;

/** A {@link ColumnProgram} of one expression. An instance serves one thread at a time. */
public final class ColumnExpression {
  private final Expression expression;
  private final ColumnProgram program;

  /** Compiles an expression whose slots below {@code columnSlots} are columns. */
  public ColumnExpression(Expression bound, int columnSlots) {
    expression = bound;
    program = new ColumnProgram(List.of(bound), columnSlots);
  }

  private ColumnExpression(ColumnExpression other) {
    expression = other.expression;
    program = other.program.copy();
  }

  /** The same expression with results of its own. Any thread may call this, and it costs little. */
  public ColumnExpression copy() {
    return new ColumnExpression(this);
  }

  /** Whether all items have the same value. */
  public boolean isCommon() {
    return program.isCommon(0);
  }

  /** The one value that all items have. Call it only if {@link #isCommon}. */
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
    return program.evaluate(columns, slots, count)[0];
  }
}
