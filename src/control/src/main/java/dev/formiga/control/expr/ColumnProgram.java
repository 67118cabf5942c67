package dev.formiga.control.expr;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Expression;
import java.util.Arrays;
import java.util.List;

/**
 * Bound expressions, compiled to bytecode and evaluated together over a block of items. The first
 * slots are columns, with a value for each item, and the rest are common to all items. A part that
 * several expressions share is computed once for each item, and a part that names no column once
 * for the block. An instance serves one thread at a time, and instances share their compiled code.
 */
public final class ColumnProgram {
  private final ExpressionGraph graph;
  private final int[] roots;
  private final LoopPlan plan;

  /** The value of each node that is common to all items. */
  private final double[] scalars;

  /** The caller's columns, then the plan's own. */
  private final double[][] columns;

  private final int columnSlots;
  private final double[][] results;
  private int capacity = -1;

  /** Compiles expressions whose slots below {@code columnSlots} are columns. */
  public ColumnProgram(List<Expression> bound, int columnSlots) {
    this.columnSlots = columnSlots;
    graph = new ExpressionGraph();
    roots = new int[bound.size()];
    for (int k = 0; k < roots.length; k++) roots[k] = graph.add(bound.get(k));
    plan = new LoopPlan(graph, roots, columnSlots);
    scalars = new double[graph.size()];
    columns = new double[plan.columnCount()][];
    results = new double[roots.length][];
  }

  private ColumnProgram(ColumnProgram other) {
    columnSlots = other.columnSlots;
    graph = other.graph;
    roots = other.roots;
    plan = other.plan;
    scalars = new double[other.scalars.length];
    columns = new double[other.columns.length][];
    results = new double[roots.length][];
  }

  /** The same program with results of its own. Any thread may call this, and it costs little. */
  public ColumnProgram copy() {
    return new ColumnProgram(this);
  }

  /** Compiles every loop now, where by default each is compiled once it has done some work. */
  public ColumnProgram compiled() {
    for (LoopPlan.Stage stage : plan.stages()) {
      var unused = stage.loop().compile();
    }
    return this;
  }

  /** Whether all items have the same value of the k-th expression. */
  boolean isCommon(int k) {
    return plan.isCommon(roots[k]);
  }

  /**
   * The first {@code count} items' values as [expression][item], to read until the next call. A
   * result may be one of the given columns, or the result of an equal expression.
   *
   * @param given the columns. One that no expression names may be null or left out at the end
   * @param slots the common values, each at its slot's number
   */
  public double[][] evaluate(double[][] given, double[] slots, int count) {
    if (count > capacity) {
      capacity = count;
      for (int k = columnSlots; k < columns.length; k++) columns[k] = new double[count];
    }
    System.arraycopy(given, 0, columns, 0, Math.min(given.length, columnSlots));
    InputException refusal = graph.evaluate(plan.commonNodes(), slots, scalars);
    for (LoopPlan.Stage stage : plan.stages()) {
      try {
        stage.loop().run(columns, scalars, stage.operands(), count);
      } catch (InputException e) {
        refusal = e;
      }
    }
    for (int k = 0; k < roots.length; k++) {
      results[k] = columns[plan.column(roots[k])];
      if (isCommon(k)) Arrays.fill(results[k], 0, count, scalars[roots[k]]);
      // A table's refusal counts only if a result needs that entry, which an "if" may not.
      if (refusal != null && Arrays.stream(results[k], 0, count).anyMatch(Double::isNaN))
        throw refusal;
    }
    return results;
  }
}
