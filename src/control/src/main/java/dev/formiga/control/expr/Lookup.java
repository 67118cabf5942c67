package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * An entry of a table, such as a signal's value at step t.
 *
 * @param table may refuse an index that it does not cover with an {@code InputException}
 * @param index is rounded down
 */
record Lookup(IntToDoubleFunction table, Expression index) implements Expression {
  @Override
  public double evaluate(double[] slots) {
    return at(index.evaluate(slots));
  }

  double at(double position) {
    return Double.isNaN(position) ? position : table.applyAsDouble((int) Math.floor(position));
  }

  @Override
  public List<Expression> arguments() {
    return List.of(index);
  }
}
