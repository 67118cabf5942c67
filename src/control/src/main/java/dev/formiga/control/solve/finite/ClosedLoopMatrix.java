package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;

/**
 * Products with P(x'|x) = Σ_u law[u][x]·s(x'|x,u). Its rows are stored if they surely fit, which
 * saves a factor of up to the number of actions in each product. Otherwise the kernel does the
 * work, as it does if its structure makes that cheap anyway.
 */
final class ClosedLoopMatrix {
  /** Past this many next states a pair, a kernel's own products are likely to be faster. */
  private static final int MAX_ROW_SIZE = 2000;

  /**
   * A stored row mixes the rows of several actions, is read through indices, and must be built. So
   * a product with it costs about this many operations for each next state of one pair.
   */
  private static final double STORED_WORK = 6;

  private final Kernel kernel;
  private final double[][] law;
  private final double[][] scratch;
  private final int[][] targets;
  private final double[][] probabilities;

  /**
   * Reads the law, given as [u][x], without copying it.
   *
   * @param scratch a table of the law's shape, which any product may overwrite
   * @param mayStore whether memory may be spent on the rows
   */
  ClosedLoopMatrix(Kernel kernel, double[][] law, double[][] scratch, boolean mayStore) {
    this.kernel = kernel;
    this.law = law;
    this.scratch = scratch;
    int n = kernel.states();
    targets = new int[mayStore && storingPays(kernel) ? n : 0][];
    probabilities = new double[targets.length][];
    Parallel.ranges(targets.length, 1 + n / 16, this::store);
  }

  private static boolean storingPays(Kernel kernel) {
    int n = kernel.states();
    double rowSize = kernel.rowSize();
    double work = kernel.forManyPasses().workPerPair();
    boolean structured = 2 * work < rowSize && work * kernel.actions() < STORED_WORK * rowSize;
    return !structured
        && rowSize <= MAX_ROW_SIZE
        && Memory.fitsMore(4 * 12.0 * n * Math.min(n, rowSize * kernel.actions()));
  }

  private void store(int from, int to) {
    ClosedLoopRows loop = new ClosedLoopRows(kernel, law);
    for (int x = from; x < to; x++) {
      Row row = loop.from(x);
      targets[x] = row.indices();
      probabilities[x] = row.values();
    }
  }

  /** Pᵀ·marginal. */
  double[] forward(double[] marginal) {
    double[] next = new double[marginal.length];
    if (targets.length == 0) kernel.advance(law, marginal, scratch, next);
    for (int x = 0; x < targets.length; x++) {
      int[] to = targets[x];
      double[] by = probabilities[x];
      double mass = marginal[x];
      for (int i = 0; i < to.length; i++) next[to[i]] += mass * by[i];
    }
    return next;
  }

  /** P·value. */
  double[] backward(double[] value) {
    double[] expected = new double[value.length];
    if (targets.length == 0) {
      kernel.expectFinite(value).into(0, value.length, scratch);
      for (int u = 0; u < law.length; u++) Vectors.addProduct(law[u], scratch[u], expected);
    }
    Parallel.ranges(
        targets.length,
        1024,
        (from, to) -> {
          for (int x = from; x < to; x++) {
            double sum = 0;
            for (int i = 0; i < targets[x].length; i++)
              sum += probabilities[x][i] * value[targets[x][i]];
            expected[x] = sum;
          }
        });
    return expected;
  }
}
