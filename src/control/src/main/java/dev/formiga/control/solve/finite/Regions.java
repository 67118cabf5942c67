package dev.formiga.control.solve.finite;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/** Sets of states with no allowed move between them, so that each has its own zero of value. */
final class Regions {
  private final int[] region;
  private final int count;

  private Regions(int[] region, int count) {
    this.region = region;
    this.count = count;
  }

  /** All states as one region. */
  static Regions whole(int states) {
    return new Regions(new int[states], 1);
  }

  /** Joins states by every move that cannot reach an infinite value. */
  static Regions of(Kernel kernel, double[] value) {
    int[] parent = new int[value.length];
    Arrays.setAll(parent, x -> x);
    Row row = new Row();
    for (int x = 0; x < value.length; x++) {
      for (int u = 0; u < kernel.actions() && Double.isFinite(value[x]); u++) {
        kernel.row(x, u, row);
        if (!Double.isFinite(row.dot(value))) continue;
        for (int i = 0; i < row.size(); i++) {
          int joined = root(parent, row.index(i));
          parent[joined] = root(parent, x);
        }
      }
    }
    int[] number = new int[value.length];
    int count = 0;
    for (int x = 0; x < value.length; x++) {
      if (parent[x] == x) number[x] = count++;
    }
    int[] region = new int[value.length];
    Arrays.setAll(region, x -> number[root(parent, x)]);
    return new Regions(region, count);
  }

  private static int root(int[] parent, int start) {
    int x = start;
    while (parent[x] != x) {
      parent[x] = parent[parent[x]];
      x = parent[x];
    }
    return x;
  }

  /** Shifts each region's finite values so that the least is 0. */
  void shiftToZero(double[] values) {
    double[] least = least(values);
    for (int x = 0; x < values.length; x++) {
      if (Double.isFinite(values[x])) values[x] -= least[region[x]];
    }
  }

  /** The widest gap between finite values in one region. */
  double spread(double[] values) {
    double[] least = least(values);
    double spread = 0;
    for (int x = 0; x < values.length; x++) {
      if (Double.isFinite(values[x])) spread = Math.max(spread, values[x] - least[region[x]]);
    }
    return spread;
  }

  private double[] least(double[] values) {
    double[] least = new double[count];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    for (int x = 0; x < values.length; x++) {
      if (values[x] < least[region[x]]) least[region[x]] = values[x];
    }
    return least;
  }
}
