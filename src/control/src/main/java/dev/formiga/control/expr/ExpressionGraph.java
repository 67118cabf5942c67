package dev.formiga.control.expr;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Conditional;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.expr.Expression.Unary;
import dev.formiga.runtime.expr.Expression.Variable;
import dev.formiga.runtime.expr.Operations;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Expressions in which equal parts are stored once and constant parts are folded. Each part is a
 * numbered node whose arguments have lower numbers, so a pass over the graph is a plain loop.
 */
final class ExpressionGraph {
  private static final int MAX_TREE_DEPTH = 2 * Expression.MAX_DEPTH;

  private final List<GraphNode> nodes = new ArrayList<>();

  /** Each node by its operation, which is an operator, table, variable or number, and arguments. */
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  /** The node of each part of the bound expressions that were added. */
  private final IdentityHashMap<Expression, Integer> boundParts = new IdentityHashMap<>();

  /** How many parts were added, equal ones included. */
  private long added;

  /**
   * One operation.
   *
   * @param expression tells the kind of operation. As a tree it may be too large to walk
   * @param treeSize the number of operations if no part were shared
   */
  @SuppressWarnings("ArrayRecordComponent") // Nodes are compared by their numbers.
  record GraphNode(Expression expression, int[] arguments, double treeSize, int depth) {
    /** Its operator, or null if it is a number, a variable, an "if" or a table's entry. */
    @Nullable Operator operator() {
      if (expression instanceof Binary binary) return binary.operator();
      return expression instanceof Unary unary ? unary.operator() : null;
    }

    /** Its value, given the values of the variables and of the nodes before it. */
    double evaluate(double[] slots, double[] values) {
      if (arguments.length == 0) return expression.evaluate(slots);
      double first = values[arguments[0]];
      if (expression instanceof Binary binary)
        return binary.operator().apply(first, values[arguments[1]]);
      if (expression instanceof Unary unary) return unary.operator().apply(first, 0);
      if (expression instanceof Lookup lookup) return lookup.at(first);
      return Operations.choose(first, values[arguments[1]], values[arguments[2]]);
    }
  }

  int size() {
    return nodes.size();
  }

  GraphNode node(int number) {
    return nodes.get(number);
  }

  /** Adds a bound expression, and returns its node. */
  int add(Expression bound) {
    return add(bound, this::variable, boundParts);
  }

  /** Adds an expression with a given node in the place of each of its variables. */
  int add(Expression expression, ToIntFunction<Variable> variables) {
    return add(expression, variables, new IdentityHashMap<>());
  }

  private int add(
      Expression expression,
      ToIntFunction<Variable> variables,
      IdentityHashMap<Expression, Integer> seen) {
    Integer known = seen.get(expression);
    if (known != null) return known;
    if (expression instanceof SharedExpression shared)
      return copy(shared.graph(), shared.root(), variables);
    List<Expression> parts = expression.arguments();
    int[] arguments = new int[parts.size()];
    for (int i = 0; i < arguments.length; i++) arguments[i] = add(parts.get(i), variables, seen);
    int number = like(expression, arguments, variables);
    seen.put(expression, number);
    return number;
  }

  /** Adds a node of another graph, with all that it needs. */
  int copy(ExpressionGraph source, int root, ToIntFunction<Variable> variables) {
    int[] copies = new int[root + 1];
    for (int number : source.neededBy(root)) {
      GraphNode node = source.node(number);
      int[] arguments = node.arguments().clone();
      for (int i = 0; i < arguments.length; i++) arguments[i] = copies[arguments[i]];
      copies[number] = like(node.expression(), arguments, variables);
    }
    return copies[root];
  }

  /** Adds an operation of the same kind as an expression, on other arguments. */
  int like(Expression kind, int[] arguments, ToIntFunction<Variable> variables) {
    if (kind instanceof Constant constant) return constant(constant.value());
    if (kind instanceof Variable variable) return variables.applyAsInt(variable);
    if (kind instanceof Unary unary) return apply(unary.operator(), arguments[0]);
    if (kind instanceof Binary binary) return apply(binary.operator(), arguments[0], arguments[1]);
    if (kind instanceof Lookup lookup) return lookup(lookup.table(), arguments[0]);
    return choose(arguments[0], arguments[1], arguments[2]);
  }

  int constant(double value) {
    return intern(value, new Constant(value));
  }

  int variable(Variable variable) {
    return intern(List.of(variable.name(), variable.slot()), variable);
  }

  int apply(Operator operator, int argument) {
    Expression a = node(argument).expression();
    return a instanceof Constant known
        ? constant(operator.apply(known.value(), 0))
        : intern(operator, new Unary(operator, a), argument);
  }

  int apply(Operator operator, int left, int right) {
    Expression a = node(left).expression();
    Expression b = node(right).expression();
    return a instanceof Constant first && b instanceof Constant second
        ? constant(operator.apply(first.value(), second.value()))
        : intern(operator, new Binary(operator, a, b), left, right);
  }

  int choose(int condition, int ifTrue, int ifFalse) {
    Expression test = node(condition).expression();
    if (test instanceof Constant known)
      return known.value() == 0 ? ifFalse : Double.isNaN(known.value()) ? condition : ifTrue;
    Expression choice =
        new Conditional(test, node(ifTrue).expression(), node(ifFalse).expression());
    return intern(Conditional.class, choice, condition, ifTrue, ifFalse);
  }

  int lookup(IntToDoubleFunction table, int index) {
    return intern(table, new Lookup(table, node(index).expression()), index);
  }

  /** Whether a node is this number. */
  boolean is(int number, double value) {
    return node(number).expression() instanceof Constant known && known.value() == value;
  }

  private int intern(Object operation, Expression expression, int... arguments) {
    added++;
    List<Object> key = new ArrayList<>(List.of(operation));
    for (int argument : arguments) key.add(argument);
    Integer known = numbers.putIfAbsent(key, nodes.size());
    if (known != null) return known;
    double treeSize = 1;
    int depth = 1;
    for (int argument : arguments) {
      treeSize += node(argument).treeSize();
      depth = Math.max(depth, node(argument).depth() + 1);
    }
    nodes.add(new GraphNode(expression, arguments, treeSize, depth));
    return nodes.size() - 1;
  }

  /** The roots and all the nodes that they are computed from, in rising order. */
  int[] neededBy(int... roots) {
    BitSet needed = new BitSet();
    for (int root : roots) needed.set(root);
    int[] order = new int[needed.length()];
    int first = order.length;
    for (int at = order.length - 1; at >= 0; at = needed.previousSetBit(at - 1)) {
      order[--first] = at;
      for (int argument : node(at).arguments()) needed.set(argument);
    }
    return Arrays.copyOfRange(order, first, order.length);
  }

  /**
   * Writes the values of some nodes, which are listed after their arguments. An entry that a table
   * refuses is NaN, since an "if" may not need it.
   *
   * @return the first such refusal, or null
   */
  @Nullable InputException evaluate(int[] order, double[] slots, double[] values) {
    InputException refusal = null;
    for (int number : order) {
      try {
        values[number] = node(number).evaluate(slots, values);
      } catch (InputException e) {
        values[number] = Double.NaN;
        if (refusal == null) refusal = e;
      }
    }
    return refusal;
  }

  /** A node as an expression. It is a tree, unless that would be far larger than the graph. */
  Expression expression(int root) {
    GraphNode node = node(root);
    if (node.treeSize() <= 4 * added + 256 && node.depth() <= MAX_TREE_DEPTH)
      return node.expression();
    return new SharedExpression(this, root);
  }
}
