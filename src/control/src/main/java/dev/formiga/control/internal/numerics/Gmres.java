package dev.formiga.control.internal.numerics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Restarted GMRES for A·z = b, where only products with A are known and its norm is near 1. */
public final class Gmres {
  private static final int MAX_DIRECTIONS = 200;
  private static final int MIN_DIRECTIONS = 20;

  /**
   * A large system restarts sooner, so that its directions hold about this many numbers at most.
   */
  private static final int MAX_NUMBERS = 1 << 26;

  private Gmres() {}

  /** The most directions that it keeps before a restart, for a system of some size. */
  public static int directions(int size) {
    return Math.max(MIN_DIRECTIONS, Math.min(MAX_DIRECTIONS, MAX_NUMBERS / size));
  }

  /**
   * Improves a guess z in place until its residual is within the tolerance, relative to b. It
   * returns false if that takes more products than the given number of full-length restarts.
   */
  public static boolean improve(
      UnaryOperator<double[]> system, double[] b, double[] z, double tolerance, int restarts) {
    for (int round = 0; ; round++) {
      double[] residual = system.apply(z);
      Arrays.setAll(residual, i -> b[i] - residual[i]);
      double enough = tolerance * Vectors.norm(b) + 1e-14 * Vectors.norm(z);
      if (Vectors.norm(residual) <= enough) return true;
      if (round == restarts * MAX_DIRECTIONS / directions(z.length)) return false;
      descend(system, residual, enough / 2, z);
    }
  }

  /** Adds to z the vector of the residual's Krylov space that leaves the least residual. */
  private static void descend(
      UnaryOperator<double[]> system, double[] residual, double enough, double[] z) {
    int most = Math.min(directions(z.length), z.length);
    List<double[]> basis = new ArrayList<>();
    List<double[]> triangle = new ArrayList<>();
    double[] cos = new double[most];
    double[] sin = new double[most];
    double[] left = new double[most + 1];
    left[0] = Vectors.norm(residual);
    double[] next = residual;
    for (int k = 0; k < most && Math.abs(left[k]) > enough; k++) {
      double length = Vectors.norm(next);
      basis.add(Arrays.stream(next).map(value -> value / length).toArray());
      next = system.apply(basis.get(k));
      double[] column = new double[k + 2];
      for (int j = 0; j <= k; j++) {
        column[j] = Vectors.dot(basis.get(j), next);
        Vectors.combine(next, -column[j], basis.get(j), next);
      }
      column[k + 1] = Vectors.norm(next);
      for (int j = 0; j < k; j++) rotate(column, j, cos[j], sin[j]);
      double radius = Math.hypot(column[k], column[k + 1]);
      cos[k] = column[k] / radius;
      sin[k] = column[k + 1] / radius;
      rotate(column, k, cos[k], sin[k]);
      rotate(left, k, cos[k], sin[k]);
      triangle.add(column);
    }
    for (int k = triangle.size() - 1; k >= 0; k--) {
      double share = left[k] / triangle.get(k)[k];
      for (int j = 0; j < k; j++) left[j] -= share * triangle.get(k)[j];
      Vectors.combine(z, share, basis.get(k), z);
    }
  }

  private static void rotate(double[] v, int j, double cos, double sin) {
    double first = cos * v[j] + sin * v[j + 1];
    v[j + 1] = cos * v[j + 1] - sin * v[j];
    v[j] = first;
  }
}
