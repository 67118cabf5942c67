package dev.formiga.control.expr;

import dev.formiga.control.expr.LoopShape.Instruction;
import dev.formiga.runtime.expr.Operations;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A loop that is interpreted until it has done enough work to be worth compiling. Loading the
 * compiler takes longer than all the arithmetic of a small job. Both tiers give the same bits.
 */
final class TieredLoop implements ItemLoop {
  private static final long INTERPRETED_OPERATIONS = 1 << 20;

  /** Starting an interpreted operation costs about as much as this many items of it. */
  private static final int CALL_ITEMS = 32;

  /** The cache is emptied at this size, so that classes that are out of use can be unloaded. */
  private static final int MAX_CACHED = 4096;

  /** There is one loop for each shape, so threads and runs share the JIT compiler's work on it. */
  private static final Map<List<Object>, TieredLoop> CACHE = new HashMap<>();

  private final LoopShape shape;
  private final AtomicLong operations = new AtomicLong();
  private volatile @Nullable ItemLoop compiled;

  private TieredLoop(LoopShape shape) {
    this.shape = shape;
  }

  static synchronized TieredLoop of(LoopShape shape) {
    // The key is a list, because the first call of a record's hashCode is slow.
    List<Object> key = new ArrayList<>(List.of(shape.inputIsColumn(), shape.results()));
    for (Instruction instruction : shape.body()) {
      key.add(instruction.operator());
      key.add(instruction.arguments());
    }
    if (CACHE.size() >= MAX_CACHED) CACHE.clear();
    return CACHE.computeIfAbsent(key, unused -> new TieredLoop(shape));
  }

  @Override
  public void run(double[][] columns, double[] scalars, int[] operands, int count) {
    ItemLoop loop = compiled;
    if (loop == null
        && operations.addAndGet((long) (count + CALL_ITEMS) * shape.body().size())
            > INTERPRETED_OPERATIONS) loop = compile();
    if (loop == null) interpret(columns, scalars, operands, count);
    else loop.run(columns, scalars, operands, count);
  }

  @Override
  public synchronized ItemLoop compile() {
    ItemLoop loop = compiled;
    if (loop == null) loop = LoopCompiler.compile(shape);
    compiled = loop;
    return loop;
  }

  private void interpret(double[][] columns, double[] scalars, int[] operands, int count) {
    int inputs = shape.inputIsColumn().size();
    double[][] values = new double[inputs + shape.body().size()][];
    for (int input = 0; input < inputs; input++) {
      boolean isColumn = shape.inputIsColumn().get(input);
      values[input] = isColumn ? columns[operands[input]] : new double[count];
      if (!isColumn) Arrays.fill(values[input], scalars[operands[input]]);
    }
    int next = inputs;
    for (Instruction instruction : shape.body()) {
      int result = shape.results().indexOf(next);
      values[next] = result < 0 ? new double[count] : columns[operands[inputs + result]];
      apply(instruction, values, values[next++], count);
    }
  }

  private static void apply(Instruction instruction, double[][] values, double[] out, int count) {
    List<Integer> arguments = instruction.arguments();
    double[] first = values[arguments.get(0)];
    double[] last = values[arguments.get(arguments.size() - 1)];
    Operator operator = instruction.operator();
    if (operator != null) {
      for (int i = 0; i < count; i++) out[i] = operator.apply(first[i], last[i]);
      return;
    }
    double[] second = values[arguments.get(1)];
    for (int i = 0; i < count; i++) out[i] = Operations.choose(first[i], second[i], last[i]);
  }
}
