package dev.formiga.control.expr;

import dev.formiga.control.expr.LoopShape.Instruction;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Divides the nodes of a graph among loops over columns, and gives a column to each value that
 * passes from one loop to another. The JIT compiler uses vector instructions only in a short loop
 * of plain arithmetic, so that is kept apart from calls and comparisons.
 */
final class LoopPlan {
  private static final Set<Operator> HAS_VECTOR_FORM =
      EnumSet.of(
          Operator.ADD,
          Operator.SUBTRACT,
          Operator.MULTIPLY,
          Operator.DIVIDE,
          Operator.NEGATE,
          Operator.ABS,
          Operator.SQRT,
          Operator.MIN,
          Operator.MAX);

  /** The most operations in a loop that is to use vector instructions. */
  private static final int SHORT_LOOP = 6;

  /** The most in any other. Its method is then far below the size that the JIT compiler refuses. */
  private static final int LONG_LOOP = 48;

  /** With more operations than this, short loops would take too long to compile. */
  private static final int LARGE_PROGRAM = 1000;

  /** A loop with the operands that {@link ItemLoop#run} takes. */
  @SuppressWarnings("ArrayRecordComponent") // Stages are never compared.
  record Stage(ItemLoop loop, int[] operands) {}

  /** How a node that differs from item to item is computed. */
  private enum Form {
    VECTOR,
    SCALAR,
    ALONE
  }

  private final ExpressionGraph graph;
  private final boolean[] varies;
  private final int[] commonNodes;

  /** For each node, the last node that reads it. A root is read after all others. */
  private final int[] lastReader;

  private final int[] columnOfNode;
  private final Deque<Integer> freeColumns = new ArrayDeque<>();
  private final List<Stage> stages = new ArrayList<>();
  private final int columnSlots;
  private int columnCount;

  LoopPlan(ExpressionGraph graph, int[] roots, int columnSlots) {
    this.graph = graph;
    this.columnSlots = columnSlots;
    columnCount = columnSlots;
    varies = new boolean[graph.size()];
    lastReader = new int[graph.size()];
    columnOfNode = new int[graph.size()];
    int[] needed = graph.neededBy(roots);
    List<Integer> operations = new ArrayList<>();
    for (int node : needed) {
      for (int argument : graph.node(node).arguments()) {
        varies[node] |= varies[argument];
        lastReader[argument] = node;
      }
      if (varies[node]) operations.add(node);
      if (graph.node(node).expression() instanceof Expression.Variable variable) {
        varies[node] = variable.slot() < columnSlots;
        columnOfNode[node] = variable.slot();
      }
    }
    commonNodes = Arrays.stream(needed).filter(this::isCommon).toArray();
    for (int root : roots) {
      lastReader[root] = graph.size();
      if (isCommon(root)) columnOfNode[root] = columnCount++;
    }
    divide(operations);
  }

  private void divide(List<Integer> operations) {
    boolean large = operations.size() > LARGE_PROGRAM;
    int start = 0;
    while (start < operations.size()) {
      Form form = form(operations.get(start), large);
      int most = form == Form.ALONE ? 1 : form == Form.VECTOR ? SHORT_LOOP : LONG_LOOP;
      int limit = Math.min(operations.size(), start + most);
      int end = start + 1;
      while (end < limit && form(operations.get(end), large) == form) end++;
      addStage(operations.subList(start, end));
      start = end;
    }
  }

  private Form form(int node, boolean large) {
    Operator operator = operator(node);
    if (operator == Operator.EXP || graph.node(node).expression() instanceof Lookup)
      return Form.ALONE;
    return !large && HAS_VECTOR_FORM.contains(operator) ? Form.VECTOR : Form.SCALAR;
  }

  /** A square is taken as a product, which has a vector form. */
  private @Nullable Operator operator(int node) {
    return isSquare(node) ? Operator.MULTIPLY : graph.node(node).operator();
  }

  private int[] arguments(int node) {
    int[] arguments = graph.node(node).arguments();
    return isSquare(node) ? new int[] {arguments[0], arguments[0]} : arguments;
  }

  private boolean isSquare(int node) {
    return graph.node(node).operator() == Operator.POWER
        && graph.is(graph.node(node).arguments()[1], 2);
  }

  private void addStage(List<Integer> nodes) {
    int last = nodes.get(nodes.size() - 1);
    List<Integer> inputs = new ArrayList<>();
    for (int node : nodes) {
      for (int argument : arguments(node)) {
        if (!nodes.contains(argument) && !inputs.contains(argument)) inputs.add(argument);
      }
    }
    List<Integer> results = nodes.stream().filter(node -> lastReader[node] > last).toList();
    int[] operands = new int[inputs.size() + results.size()];
    int next = 0;
    for (int input : inputs) operands[next++] = varies[input] ? columnOfNode[input] : input;
    for (int result : results) {
      columnOfNode[result] = freeColumns.isEmpty() ? columnCount++ : freeColumns.pop();
      operands[next++] = columnOfNode[result];
    }
    for (int input : inputs) {
      if (varies[input] && lastReader[input] <= last && columnOfNode[input] >= columnSlots)
        freeColumns.push(columnOfNode[input]);
    }
    stages.add(new Stage(loop(inputs, nodes, results), operands));
  }

  private ItemLoop loop(List<Integer> inputs, List<Integer> nodes, List<Integer> results) {
    if (graph.node(nodes.get(0)).expression() instanceof Lookup lookup)
      return (columns, scalars, at, n) -> lookUp(lookup, columns[at[0]], columns[at[1]], n);
    if (operator(nodes.get(0)) == Operator.EXP)
      return (columns, scalars, at, n) -> Columns.exp(1, columns[at[0]], columns[at[1]], n);
    List<Integer> values = new ArrayList<>(inputs);
    values.addAll(nodes);
    List<Boolean> inputIsColumn = new ArrayList<>();
    for (int input : inputs) inputIsColumn.add(varies[input]);
    List<Instruction> body = new ArrayList<>();
    for (int node : nodes) {
      List<Integer> arguments = new ArrayList<>();
      for (int argument : arguments(node)) arguments.add(values.indexOf(argument));
      body.add(new Instruction(operator(node), arguments));
    }
    return TieredLoop.of(
        new LoopShape(inputIsColumn, body, results.stream().map(values::indexOf).toList()));
  }

  /** Writes NaN for each entry that the table refuses, and throws its first refusal at the end. */
  private static void lookUp(Lookup lookup, double[] indices, double[] out, int count) {
    InputException refusal = null;
    for (int i = 0; i < count; i++) {
      try {
        out[i] = lookup.at(indices[i]);
      } catch (InputException e) {
        out[i] = Double.NaN;
        if (refusal == null) refusal = e;
      }
    }
    if (refusal != null) throw refusal;
  }

  /** Whether a node has the same value for all items. */
  boolean isCommon(int node) {
    return !varies[node];
  }

  /** The nodes that are computed once for a block, in rising order. */
  int[] commonNodes() {
    return commonNodes;
  }

  List<Stage> stages() {
    return stages;
  }

  /** The column that holds a root's values. */
  int column(int root) {
    return columnOfNode[root];
  }

  /** The number of columns, with the given ones. */
  int columnCount() {
    return columnCount;
  }
}
