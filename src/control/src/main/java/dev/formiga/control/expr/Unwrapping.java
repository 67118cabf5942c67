package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operations;
import dev.formiga.runtime.expr.Operator;

/** Takes the jumps of {@code wrap} out of a bound expression. */
public final class Unwrapping {
  private Unwrapping() {}

  /** Whether an expression calls wrap. */
  public static boolean wraps(Expression bound) {
    ExpressionGraph graph = new ExpressionGraph();
    for (int node : graph.neededBy(graph.add(bound))) {
      if (graph.node(node).operator() == Operator.WRAP) return true;
    }
    return false;
  }

  /** The expression in which each wrap always takes away the turns that it does at one point. */
  public static Expression about(Expression bound, double[] slots) {
    ExpressionGraph source = new ExpressionGraph();
    int root = source.add(bound);
    int[] order = source.neededBy(root);
    double[] values = new double[root + 1];
    var unused = source.evaluate(order, slots, values);
    ExpressionGraph graph = new ExpressionGraph();
    int[] copies = new int[root + 1];
    for (int number : order) {
      ExpressionGraph.GraphNode node = source.node(number);
      int[] arguments = node.arguments().clone();
      for (int i = 0; i < arguments.length; i++) arguments[i] = copies[arguments[i]];
      double angle = node.operator() == Operator.WRAP ? values[node.arguments()[0]] : Double.NaN;
      copies[number] =
          Double.isFinite(angle)
              ? graph.apply(
                  Operator.ADD, arguments[0], graph.constant(Operations.wrap(angle) - angle))
              : graph.like(node.expression(), arguments, graph::variable);
    }
    return graph.expression(copies[root]);
  }
}
