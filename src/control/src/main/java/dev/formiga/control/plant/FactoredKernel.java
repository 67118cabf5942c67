package dev.formiga.control.plant;

import java.util.Arrays;
import java.util.List;

/** s(x'|x,u) = Π_d s_d(x'_d|x,u), kept as its factors. The product is never stored. */
final class FactoredKernel extends Kernel {
  private final Factor[] factors;
  private final List<SmoothMeans> smooth;

  FactoredKernel(int states, int actions, Factor[] factors) {
    super(states, actions);
    this.factors = factors;
    this.smooth = factors.length == 1 ? SmoothMeans.of(factors[0], states, actions) : List.of();
  }

  @Override
  Expectation finite(double[] values) {
    for (SmoothMeans level : smooth) {
      Expectation interpolated = level.expectation(values);
      if (interpolated != null) return interpolated;
    }
    return exact(values);
  }

  @Override
  Expectation exact(double[] values) {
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

  @Override
  Expectation entropies() {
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
  public void row(int state, int action, Row row) {
    int[] cases = new int[factors.length];
    select(state, action, cases);
    expand(bands(), cases, row);
  }

  /** Lists the product of one band of each variable. */
  static void expand(Bands[] bands, int[] cases, Row row) {
    row.clear();
    expand(bands, cases, 0, 0, 1, row);
  }

  private static void expand(Bands[] bands, int[] cases, int d, int index, double chance, Row row) {
    Bands band = bands[d];
    int point = index * band.axis.size() + band.first[cases[d]];
    for (int i = band.start[cases[d]]; i < band.start[cases[d] + 1]; i++, point++) {
      if (d == bands.length - 1) row.add(point, chance * band.weights[i]);
      else if (band.weights[i] > 0)
        expand(bands, cases, d + 1, point, chance * band.weights[i], row);
    }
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
