package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.plants.equations.EliminationTree.Level;
import java.util.Arrays;

/**
 * The inner loops of {@link Elimination}. Over a run of entries, {@code sum} sets a line to the sum
 * of a table's slices, weighted by a node's band. Its adjoint, {@code spread}, adds the line to
 * those slices and clears it.
 *
 * <p>The JIT compiler uses vector instructions only where all arrays are indexed alike, and they
 * pay only on long runs. So each loop has one form for slices that are separate arrays, and one for
 * a flat table.
 */
final class Slices {
  /** The least length at which vector instructions pay. */
  static final int LONG_RUN = 48;

  /** A loop over a flat table may go this far past its run, so tables are longer by this much. */
  static final int OVERRUN = Bands.GROUP;

  private Slices() {}

  static void sum(Level level, int node, double[][] slices, double[] line, int from, int to) {
    double[] w = level.weights;
    int first = level.first[node];
    int last = first + level.width[node] - 1;
    Arrays.fill(line, from, to, 0);
    // Past the band's end the weights are 0, so any slice will do.
    for (int j = first, k = level.start[node]; j <= last; j += 4, k += 4) {
      addFour(
          w[k],
          slices[j],
          w[k + 1],
          slices[Math.min(j + 1, last)],
          w[k + 2],
          slices[Math.min(j + 2, last)],
          w[k + 3],
          slices[Math.min(j + 3, last)],
          line,
          from,
          to);
    }
  }

  private static void addFour(
      double wa,
      double[] a,
      double wb,
      double[] b,
      double wc,
      double[] c,
      double wd,
      double[] d,
      double[] line,
      int from,
      int to) {
    for (int i = from; i < to; i++) line[i] += (wa * a[i] + wb * b[i]) + (wc * c[i] + wd * d[i]);
  }

  static void sum(
      Level level, int node, double[] table, int stride, double[] line, int from, int to) {
    double[] weights = level.weights;
    int start = level.start[node];
    int end = start + level.width[node];
    int offset = level.first[node] * stride;
    for (int i = from; i < to; i += 4) {
      double a = 0;
      double b = 0;
      double c = 0;
      double d = 0;
      for (int k = start, at = offset + i; k < end; k++, at += stride) {
        double weight = weights[k];
        a += weight * table[at];
        b += weight * table[at + 1];
        c += weight * table[at + 2];
        d += weight * table[at + 3];
      }
      line[i] = a;
      line[i + 1] = b;
      line[i + 2] = c;
      line[i + 3] = d;
    }
  }

  /** A slice that is still null is made when it first gets mass. */
  static void spread(Level level, int node, double[][] slices, double[] line, int from, int to) {
    for (int k = 0, j = level.first[node]; k < level.width[node]; k++, j++) {
      if (slices[j] == null) slices[j] = new double[line.length];
      addMultiple(level.weights[level.start[node] + k], line, slices[j], from, to);
    }
    Arrays.fill(line, from, to, 0);
  }

  private static void addMultiple(double weight, double[] line, double[] slice, int from, int to) {
    for (int i = from; i < to; i++) slice[i] += weight * line[i];
  }

  static void spread(
      Level level, int node, double[] table, int stride, double[] line, int from, int to) {
    double[] weights = level.weights;
    int start = level.start[node];
    int end = start + level.width[node];
    int offset = level.first[node] * stride;
    for (int i = from; i < to; i += 4) {
      double a = line[i];
      double b = line[i + 1];
      double c = line[i + 2];
      double d = line[i + 3];
      line[i] = 0;
      line[i + 1] = 0;
      line[i + 2] = 0;
      line[i + 3] = 0;
      for (int k = start, at = offset + i; k < end; k++, at += stride) {
        double weight = weights[k];
        table[at] += weight * a;
        table[at + 1] += weight * b;
        table[at + 2] += weight * c;
        table[at + 3] += weight * d;
      }
    }
  }
}
