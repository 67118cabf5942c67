package dev.formiga.control.model.kernel;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.plants.equations.FactoredKernel;
import java.util.Arrays;

/** Kernels for those who pass over one many times, forwards and backwards. */
public final class KernelCopies {
  /** The most transitions worth listing: more would not stay in cache. */
  private static final int MOST = 1 << 24;

  /** An entry takes 12 bytes, and the lists are copied as they grow. */
  private static final double BYTES_PER_ENTRY = 40;

  private KernelCopies() {}

  /** The same kernel, with its rows written out if it would otherwise multiply them each time. */
  public static Kernel of(Kernel kernel) {
    int pairs = kernel.states() * kernel.actions();
    if (!(kernel instanceof FactoredKernel)) return kernel;
    double entries = pairs * kernel.rowSize();
    if (entries > MOST || !Memory.fitsMore(BYTES_PER_ENTRY * entries)) return kernel;
    int[] start = new int[pairs + 1];
    int[] next = new int[pairs];
    double[] chance = new double[pairs];
    Row row = new Row();
    for (int pair = 0; pair < pairs; pair++) {
      kernel.row(pair % kernel.states(), pair / kernel.states(), row);
      start[pair + 1] = start[pair] + row.size();
      if (start[pair + 1] > 2 * MOST) return kernel;
      if (start[pair + 1] > next.length) {
        next = Arrays.copyOf(next, start[pair + 1] + next.length / 2);
        chance = Arrays.copyOf(chance, next.length);
      }
      for (int i = 0; i < row.size(); i++) {
        next[start[pair] + i] = row.index(i);
        chance[start[pair] + i] = row.value(i);
      }
    }
    return new SparseKernel(kernel.states(), kernel.actions(), start, next, chance);
  }
}
