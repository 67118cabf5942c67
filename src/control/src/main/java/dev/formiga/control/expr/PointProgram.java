package dev.formiga.control.expr;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Bound expressions, compiled to bytecode and evaluated together at one point. It suits work in
 * which each point depends on the last, where a {@link ColumnProgram} would have blocks of one
 * item. An instance serves one thread, and its copies share the compiled code.
 */
public final class PointProgram {
  /** The most operations in one method, which keeps it below the size that the JIT refuses. */
  private static final int METHOD_OPERATIONS = 200;

  private static final double[][] NO_COLUMNS = {};
  private static final int[] NO_OPERANDS = {};

  /** The caller's slots, and then the value of each node. */
  private final double[] values;

  private final int[] results;
  private final ItemLoop[] stages;

  /** Compiles expressions over so many slots. */
  public PointProgram(List<Expression> bound, int slots) {
    ExpressionGraph graph = new ExpressionGraph();
    int[] roots = new int[bound.size()];
    for (int k = 0; k < roots.length; k++) roots[k] = graph.add(bound.get(k));
    values = new double[slots + graph.size()];
    int[] places = new int[graph.size()];
    List<ItemLoop> parts = new ArrayList<>();
    List<LoopCompiler.Assignment> pending = new ArrayList<>();
    for (int number : graph.neededBy(roots)) {
      ExpressionGraph.GraphNode node = graph.node(number);
      Expression kind = node.expression();
      int place = kind instanceof Expression.Variable variable ? variable.slot() : slots + number;
      places[number] = place;
      if (kind instanceof Expression.Constant constant) values[place] = constant.value();
      int[] arguments = node.arguments().clone();
      if (arguments.length == 0) continue;
      for (int i = 0; i < arguments.length; i++) arguments[i] = places[arguments[i]];
      if (kind instanceof Lookup lookup) {
        flush(pending, parts);
        parts.add(lookUp(lookup, arguments[0], place));
      } else {
        pending.add(new LoopCompiler.Assignment(place, node.operator(), arguments));
        if (pending.size() == METHOD_OPERATIONS) flush(pending, parts);
      }
    }
    flush(pending, parts);
    stages = parts.toArray(new ItemLoop[0]);
    results = new int[roots.length];
    for (int k = 0; k < roots.length; k++) results[k] = places[roots[k]];
  }

  private PointProgram(PointProgram other) {
    values = other.values.clone();
    results = other.results;
    stages = other.stages;
  }

  private static void flush(List<LoopCompiler.Assignment> pending, List<ItemLoop> parts) {
    if (!pending.isEmpty()) parts.add(LoopCompiler.compile(pending));
    pending.clear();
  }

  /** Writes NaN for an entry that the table refuses, and passes the refusal on. */
  private static ItemLoop lookUp(Lookup lookup, int index, int place) {
    return (columns, values, operands, count) -> {
      values[place] = Double.NaN;
      values[place] = lookup.at(values[index]);
    };
  }

  /** The same program with values of its own. */
  public PointProgram copy() {
    return new PointProgram(this);
  }

  /** The array whose first entries are the slots, which the caller sets. They keep their values. */
  public double[] slots() {
    return values;
  }

  /** Evaluates every expression at the {@link #slots}. */
  public void evaluate() {
    for (ItemLoop stage : stages) {
      try {
        stage.run(NO_COLUMNS, values, NO_OPERANDS, 1);
      } catch (InputException refusal) {
        evaluateDespite(refusal);
        return;
      }
    }
  }

  /** A table's refusal counts only if a result needs that entry, which an "if" may not. */
  private void evaluateDespite(InputException refusal) {
    for (ItemLoop stage : stages) {
      try {
        stage.run(NO_COLUMNS, values, NO_OPERANDS, 1);
      } catch (InputException again) {
        // The stage has written NaN, which reaches any result that needs it.
      }
    }
    if (Arrays.stream(results).anyMatch(place -> Double.isNaN(values[place]))) throw refusal;
  }

  /** The value of the k-th expression at the last evaluation. */
  public double result(int k) {
    return values[results[k]];
  }
}
