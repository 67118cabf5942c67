package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.SparseKernel;
import java.util.Arrays;
import java.util.List;

/** s(x'|x,u) = Π_d s_d(x'_d|x,u), kept as its factors. The product is never stored. */
public final class FactoredKernel extends Kernel {
  private final Factor[] factors;
  private final List<SmoothMeans> smooth;

  FactoredKernel(int states, int actions, Factor[] factors) {
    super(states, actions);
    this.factors = factors;
    this.smooth = factors.length == 1 ? SmoothMeans.of(factors[0], states, actions) : List.of();
  }

  @Override
  public Expectation expectFinite(double[] values) {
    for (SmoothMeans level : smooth) {
      Expectation interpolated = level.expectation(values);
      if (interpolated != null) return interpolated;
    }
    return expectExact(values);
  }

  @Override
  public Expectation expectExact(double[] values) {
    Bands[] bands = bands();
    return (first, count, out) -> {
      int[] cases = new int[factors.length];
      for (int u = 0; u < actions(); u++) {
        for (int i = 0; i < count; i++) {
          select(first + i, u, cases);
          out[u][i] = contract(bands, cases, 0, 0, values);
        }
      }
    };
  }

  /** The expectation over the variables from {@code d} on, given the earlier ones' index. */
  private double contract(Bands[] bands, int[] cases, int d, int index, double[] values) {
    Bands band = bands[d];
    int offset = index * factors[d].axis.size();
    if (d == factors.length - 1) return band.dot(cases[d], values, offset);
    double sum = 0;
    int point = offset + band.first[cases[d]];
    for (int i = band.start[cases[d]]; i < band.start[cases[d] + 1]; i++, point++) {
      if (band.weights[i] > 0)
        sum += band.weights[i] * contract(bands, cases, d + 1, point, values);
    }
    return sum;
  }

  /**
   * The work is split by the sizes alone and summed in order, so threads do not change the result.
   */
  @Override
  public void pushForward(double[][] mass, double[] next) {
    Bands[] bands = bands();
    int pieces = (int) Math.min(Math.min(8, actions()), 1 + (long) states() * actions() / 4096);
    double[][] sums = new double[pieces][];
    Parallel.forEach(
        pieces,
        piece -> {
          double[] sum = new double[states()];
          int[] cases = new int[factors.length];
          for (int u = piece; u < actions(); u += pieces) {
            for (int x = 0; x < sum.length; x++) {
              if (mass[u][x] == 0) continue;
              select(x, u, cases);
              scatter(bands, cases, 0, 0, mass[u][x], sum);
            }
          }
          sums[piece] = sum;
        });
    Arrays.fill(next, 0);
    for (double[] sum : sums) {
      for (int x = 0; x < sum.length; x++) next[x] += sum[x];
    }
  }

  /** The adjoint of {@link #contract}. */
  private static void scatter(
      Bands[] bands, int[] cases, int d, int index, double mass, double[] sum) {
    Bands band = bands[d];
    double[] weights = band.weights;
    int from = band.start[cases[d]];
    int to = band.start[cases[d] + 1];
    int shift = index * band.axis.size() + band.first[cases[d]] - from;
    if (d == bands.length - 1) {
      for (int i = from; i < to; i++) sum[shift + i] += mass * weights[i];
      return;
    }
    for (int i = from; i < to; i++) {
      if (weights[i] > 0) scatter(bands, cases, d + 1, shift + i, mass * weights[i], sum);
    }
  }

  @Override
  public Expectation entropies() {
    Expectation interpolated = smooth.isEmpty() ? null : smooth.get(smooth.size() - 1).entropies();
    if (interpolated != null) return interpolated;
    Bands[] bands = bands();
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) {
        Arrays.fill(out[u], 0, count, 0);
        for (int d = 0; d < factors.length; d++) {
          for (int i = 0; i < count; i++)
            out[u][i] += bands[d].entropy[factors[d].caseOf(first + i, u)];
        }
      }
    };
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    int[] cases = new int[factors.length];
    select(state, action, cases);
    expand(bands(), cases, row);
  }

  /** Lists the product of one band of each variable. */
  static void expand(Bands[] bands, int[] cases, Row row) {
    row.clear();
    expand(bands, cases, 0, 0, 1, row);
  }

  private static void expand(
      Bands[] bands, int[] cases, int d, int index, double probability, Row row) {
    Bands band = bands[d];
    int point = index * band.axis.size() + band.first[cases[d]];
    for (int i = band.start[cases[d]]; i < band.start[cases[d] + 1]; i++, point++) {
      if (d == bands.length - 1) row.add(point, probability * band.weights[i]);
      else if (band.weights[i] > 0)
        expand(bands, cases, d + 1, point, probability * band.weights[i], row);
    }
  }

  /** Stored rows save multiplying the factors on every pass. */
  @Override
  public Kernel forManyPasses() {
    return SparseKernel.copyIfSmall(this);
  }

  private void select(int state, int action, int[] cases) {
    for (int d = 0; d < factors.length; d++) cases[d] = factors[d].caseOf(state, action);
  }

  private Bands[] bands() {
    Bands[] bands = new Bands[factors.length];
    for (int d = 0; d < bands.length; d++) bands[d] = factors[d].bands();
    return bands;
  }
}
