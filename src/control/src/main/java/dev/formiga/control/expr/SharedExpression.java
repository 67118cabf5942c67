package dev.formiga.control.expr;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;

/**
 * A bound expression that would be too large or too deep as a tree. It computes each shared part
 * once. Code that walks trees sees only a function of its variables.
 */
final class SharedExpression implements Expression {
  private final ExpressionGraph graph = new ExpressionGraph();
  private final int root;
  private final int[] order;
  private final List<Expression> variables = new ArrayList<>();

  SharedExpression(ExpressionGraph source, int node) {
    root = graph.copy(source, node, graph::variable);
    order = graph.neededBy(root);
    for (int number : order) {
      if (graph.node(number).expression() instanceof Variable variable) variables.add(variable);
    }
  }

  ExpressionGraph graph() {
    return graph;
  }

  int root() {
    return root;
  }

  /** A table's refusal counts only if the result needs that entry, which an "if" may not. */
  @Override
  public double evaluate(double[] slots) {
    double[] values = new double[root + 1];
    InputException refusal = graph.evaluate(order, slots, values);
    if (refusal != null && Double.isNaN(values[root])) throw refusal;
    return values[root];
  }

  @Override
  public List<Expression> arguments() {
    return List.copyOf(variables);
  }
}
