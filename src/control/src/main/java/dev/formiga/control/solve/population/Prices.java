package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.MoveLoss;
import java.util.Arrays;

/** Arithmetic on prices and statistics, which are laid out as [stage][term][number]. */
final class Prices {
  private Prices() {}

  /** A zero for each price of these losses, which are given as [stage][term]. */
  static double[][][] zeros(MoveLoss[][] losses) {
    return Arrays.stream(losses)
        .map(stage -> Arrays.stream(stage).map(l -> new double[l.size()]).toArray(double[][]::new))
        .toArray(double[][][]::new);
  }

  static double[][][] copyOf(double[][][] values) {
    return Arrays.stream(values).map(Vectors::copyOf).toArray(double[][][]::new);
  }

  static void clear(double[][][] values) {
    for (double[][] stage : values) {
      for (double[] term : stage) Arrays.fill(term, 0);
    }
  }

  static void copy(double[][][] from, double[][][] to) {
    for (int s = 0; s < from.length; s++) Vectors.copy(from[s], to[s]);
  }

  static double dot(double[][][] a, double[][][] b) {
    double sum = 0;
    for (int s = 0; s < a.length; s++) {
      for (int k = 0; k < a[s].length; k++) sum += Vectors.dot(a[s][k], b[s][k]);
    }
    return sum;
  }

  /** out = a + factor·b. */
  static void combine(double[][][] a, double factor, double[][][] b, double[][][] out) {
    for (int s = 0; s < a.length; s++) {
      for (int k = 0; k < a[s].length; k++) Vectors.combine(a[s][k], factor, b[s][k], out[s][k]);
    }
  }
}
