package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One backward step over all states, on all cores.
 *
 * <pre>
 * ln c̃(u|x) = base(x,u) − E_s[stateCost + V']/w
 * c(·|x)    = argmin D(c ‖ c̃);   V(x) = w · that minimum
 * </pre>
 */
public final class BellmanBackup {
  /** Each thread keeps its block, which then stays in that core's cache. */
  private final Map<Thread, StateBlock> blocks = new ConcurrentHashMap<>();

  private final Projection projection;
  private final double effort;
  private final double[] ahead;

  /** Scratch space for sweeps over this many states, with the same actions each time. */
  public BellmanBackup(int states, double effort, Projection projection) {
    this.projection = projection;
    this.effort = effort;
    this.ahead = new double[states];
  }

  /** Computes V from V' = {@code next}, which may be the same array, and hands over the law. */
  public void run(
      Kernel kernel,
      double[][] base,
      double[] stateCost,
      double[] next,
      double[] value,
      LawSink sink) {
    double scale = 1 / effort;
    for (int x = 0; x < ahead.length; x++) ahead[x] = (stateCost[x] + next[x]) * scale;
    Kernel.Expectation expectation = kernel.expectation(ahead);
    int size = kernel.blockSize();
    Parallel.ranges(
        ahead.length,
        size,
        (from, to) -> {
          StateBlock block =
              blocks.computeIfAbsent(
                  Thread.currentThread(), thread -> new StateBlock(kernel.actions(), size));
          block.cover(from, to);
          expectation.into(from, to - from, block.law);
          for (int u = 0; u < base.length; u++) {
            System.arraycopy(base[u], from, block.scratch, 0, to - from);
            subtractFrom(block.scratch, block.law[u], to - from);
          }
          projection.project(block);
          for (int x = from; x < to; x++) value[x] = effort * block.least[x - from];
          sink.accept(block);
        });
    expectation.release();
  }

  /** The Gauss-Seidel sweeps of {@link Coupling#lowerInPlace}. */
  void lowerInPlace(
      Kernel kernel, double[][] base, double[] stateCost, double[] value, double[] rate) {
    double[][] expected = new double[base.length][1];
    double[] logTilted = new double[base.length];
    double[] law = new double[base.length];
    Row row = new Row();
    int n = value.length;
    for (int x = 0; x < n; x++) ahead[x] = (stateCost[x] + value[x]) / effort;
    for (int visit = 0; visit < 2 * n; visit++) {
      int x = visit < n ? visit : 2 * n - 1 - visit;
      if (value[x] == Double.POSITIVE_INFINITY) continue;
      kernel.expectAt(x, ahead, expected, row);
      for (int u = 0; u < base.length; u++) logTilted[u] = base[u][x] - expected[u][0];
      value[x] = Math.min(value[x], effort * projection.project(x, logTilted, law) - rate[x]);
      ahead[x] = (stateCost[x] + value[x]) / effort;
    }
  }

  private static void subtractFrom(double[] base, double[] values, int n) {
    for (int i = 0; i < n; i++) values[i] = base[i] - values[i];
  }
}
