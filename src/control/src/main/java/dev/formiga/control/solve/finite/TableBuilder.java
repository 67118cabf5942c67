package dev.formiga.control.solve.finite;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Space;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects steps into a {@link TableLaw}. A step that matches the one before it is not kept again.
 */
public final class TableBuilder implements LawSink {
  /**
   * Totals that differ by no more than this, which is 1.2e-7, are the same law but for rounding.
   */
  private static final int SAME = 128;

  private final Space states;
  private final Space actions;
  private final int rows;
  private final int width;
  private final int[] blockOfStep;
  private final List<IntBuffer> blocks = new ArrayList<>();
  private int[] current;
  private int @Nullable [] spare;
  private int unfinished;

  /** A table with a row for each state. */
  public TableBuilder(Space states, Space actions, int steps) {
    this(states, actions, states.size(), steps);
  }

  /** A table of {@code rows} rows: one for each state, or one for them all. */
  TableBuilder(Space states, Space actions, int rows, int steps) {
    this.states = states;
    this.actions = actions;
    this.rows = rows;
    this.width = FixedPointCdf.width(actions.size());
    this.blockOfStep = new int[steps];
    this.current = new int[rows * width];
    this.unfinished = steps;
  }

  @Override
  public void accept(StateBlock block) {
    store(block.law, block.first(), block.count(), block.scratch);
    // Clearing the next step's array here overlaps with the other threads' blocks.
    if (block.first() == 0 && spare == null && unfinished > 1) spare = new int[current.length];
  }

  /** Takes a whole step's law, as [u][x], and finishes the step. */
  public void add(int step, double[][] law) {
    store(law, 0, rows, new double[rows]);
    finish(step);
  }

  private void store(double[][] law, int first, int count, double[] totals) {
    Arrays.fill(totals, 0, count, 0);
    int u = 0;
    for (; u + 4 <= width; u += 4)
      accumulateFour(law, u, totals, count, current, first * width + u, width);
    for (; u < width; u++) accumulate(law[u], totals, count, current, first * width + u, width);
    double[] last = law[law.length - 1];
    for (int i = 0; i < count; i++) {
      if (last[i] < 0x1p-20) endRowAtOne(law, i, (first + i) * width);
    }
  }

  private static void accumulate(
      double[] probabilities, double[] totals, int count, int[] out, int start, int stride) {
    for (int i = 0; i < count; i++) {
      totals[i] += probabilities[i];
      out[start + i * stride] = FixedPointCdf.quantize(totals[i]);
    }
  }

  /** Rows are far apart in memory, so it pays to write several totals at each visit. */
  private static void accumulateFour(
      double[][] law, int u, double[] totals, int count, int[] out, int start, int stride) {
    double[] a = law[u];
    double[] b = law[u + 1];
    double[] c = law[u + 2];
    double[] d = law[u + 3];
    for (int i = 0, at = start; i < count; i++, at += stride) {
      double one = totals[i] + a[i];
      double two = one + b[i];
      double three = two + c[i];
      totals[i] = three + d[i];
      out[at] = FixedPointCdf.quantize(one);
      out[at + 1] = FixedPointCdf.quantize(two);
      out[at + 2] = FixedPointCdf.quantize(three);
      out[at + 3] = FixedPointCdf.quantize(totals[i]);
    }
  }

  /** Makes a row end at exactly 1, so that rounding gives nothing to actions after its last. */
  private void endRowAtOne(double[][] law, int i, int start) {
    int u = law.length - 1;
    while (u >= 0 && !(law[u][i] > 0)) u--;
    if (u < 0) current[start] = FixedPointCdf.NO_ACTION;
    else Arrays.fill(current, start + Math.min(u, width), start + width, FixedPointCdf.ONE);
    for (int k = start + Math.min(u, width) - 1; k >= start && current[k] > FixedPointCdf.ONE; k--)
      current[k] = FixedPointCdf.ONE;
  }

  /** Ends the step whose blocks it has just been given. */
  void finish(int step) {
    unfinished--;
    if (blocks.isEmpty() || !matches(blocks.get(blocks.size() - 1).array())) {
      blocks.add(IntBuffer.wrap(current));
      current = spare != null ? spare : new int[unfinished > 0 ? current.length : 0];
      spare = null;
    }
    blockOfStep[step] = blocks.size() - 1;
  }

  /** Whether the kept law is close to the current one, and has its zeros. */
  private boolean matches(int[] kept) {
    for (int start = 0; start < kept.length; start += width) {
      boolean none = current[start] == FixedPointCdf.NO_ACTION;
      if (none != (kept[start] == FixedPointCdf.NO_ACTION)) return false;
      if (none) continue;
      int before = 0;
      int keptBefore = 0;
      for (int k = start; k < start + width; k++) {
        if (Math.abs(current[k] - kept[k]) > SAME
            || (current[k] == before && kept[k] != keptBefore)) return false;
        before = current[k];
        keptBefore = kept[k];
      }
      if (before == FixedPointCdf.ONE && keptBefore != FixedPointCdf.ONE) return false;
    }
    return true;
  }

  /** The law, once every step is finished. */
  public TableLaw build() {
    if (unfinished != 0) throw new IllegalStateException(unfinished + " steps are not finished");
    return new TableLaw(states, actions, rows, blockOfStep, blocks);
  }
}
