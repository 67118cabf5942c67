package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import java.util.ArrayList;
import java.util.List;
import org.ejml.simple.SimpleMatrix;

/**
 * A matrix for each step, whose entries can stand in expressions. The last matrix also serves every
 * later step.
 *
 * @param slots those of the expressions, among which is t
 */
record StepTable(List<SimpleMatrix> matrices, List<String> slots) {
  SimpleMatrix at(int t) {
    return matrices.get(Math.min(t, matrices.size() - 1));
  }

  /** The table that has one step's matrix at every step. */
  StepTable fixedAt(int t) {
    return new StepTable(List.of(at(t)), slots);
  }

  /** An entry, which names t only if it changes. */
  Expression entry(int row, int column) {
    double first = at(0).get(row, column);
    if (matrices.stream().allMatch(matrix -> matrix.get(row, column) == first))
      return new Constant(first);
    return Signal.computed("entry", Location.inCode("plant"), t -> at(t).get(row, column))
        .formula()
        .bind(slots, Scope.EMPTY);
  }

  /** A row times a vector. */
  Expression rowTimes(int row, List<Expression> vector) {
    List<Expression> entries = new ArrayList<>();
    for (int j = 0; j < vector.size(); j++) entries.add(entry(row, j));
    return dot(entries, vector);
  }

  /** Σ aᵢ·bᵢ, as a balanced tree that leaves out the terms in which aᵢ is the number 0. */
  static Expression dot(List<Expression> a, List<Expression> b) {
    if (a.size() == 1)
      return isZero(a.get(0)) ? a.get(0) : new Binary(MULTIPLY, a.get(0), b.get(0));
    int half = a.size() / 2;
    Expression left = dot(a.subList(0, half), b.subList(0, half));
    Expression right = dot(a.subList(half, a.size()), b.subList(half, b.size()));
    return isZero(left) ? right : isZero(right) ? left : new Binary(ADD, left, right);
  }

  private static boolean isZero(Expression expression) {
    return expression instanceof Constant constant && constant.value() == 0;
  }
}
