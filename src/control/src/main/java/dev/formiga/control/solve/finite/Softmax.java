package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.Columns;
import java.util.Arrays;

/**
 * c(u) = exp(a(u))/Z, and −ln Z. Each loop is short plain arithmetic over whole arrays, which the
 * JIT compiler turns into vector instructions; it does not do that for {@code Math.exp}.
 *
 * <p>The arguments lie between −40 and 0, so a series with no division will do. It is faster than
 * the general {@code Columns.exp}, and rounds 64 times less.
 */
final class Softmax {
  /** An action this far below the best, a factor of 4e-18, gets exactly 0. */
  private static final double LOWEST = -40;

  private static final double CUT = 1.0001 * Math.exp(LOWEST);

  private Softmax() {}

  static void normalize(StateBlock block) {
    int n = block.count();
    double[] top = block.least;
    double[] sum = block.scratch;
    Arrays.fill(top, 0, n, -Double.MAX_VALUE);
    Arrays.fill(sum, 0, n, 0);
    for (double[] a : block.law) raise(top, a, n);
    for (double[] a : block.law) {
      reduce(a, top, n);
      series(a, n);
      power(a, sum, n);
    }
    for (int i = 0; i < n; i++) top[i] = -(top[i] + Math.log(sum[i]));
    invert(sum, n);
    for (double[] a : block.law) Columns.multiply(a, sum, a, n);
  }

  /** Writes c at one state, and returns −ln Z. It rounds exactly as a block does. */
  static double normalize(double[] logTilted, double[] law) {
    double top = -Double.MAX_VALUE;
    for (double a : logTilted) top = Math.max(top, a);
    double sum = 0;
    for (int u = 0; u < law.length; u++) {
      law[u] = power(series(reduce(logTilted[u] - top)));
      sum += law[u];
    }
    Columns.affine(1 / Math.max(sum, 1), law, 0, law, law.length);
    return -(top + Math.log(sum));
  }

  private static void raise(double[] top, double[] a, int n) {
    for (int i = 0; i < n; i++) top[i] = Math.max(top[i], a[i]);
  }

  private static void reduce(double[] a, double[] top, int n) {
    for (int i = 0; i < n; i++) a[i] = reduce(a[i] - top[i]);
  }

  /** exp(x) = exp(x/64)^64, and x/64 is small enough for a short series. */
  private static double reduce(double x) {
    return Math.max(x, LOWEST) * (1.0 / 64);
  }

  private static void series(double[] a, int n) {
    for (int i = 0; i < n; i++) a[i] = series(a[i]);
  }

  private static double series(double y) {
    double high = 1 / 120.0 + y * (1 / 720.0 + y * (1 / 5040.0 + y * (1 / 40320.0)));
    return 1 + y * (1 + y * (1 / 2.0 + y * (1 / 6.0 + y * (1 / 24.0 + y * high))));
  }

  private static void power(double[] a, double[] sum, int n) {
    for (int i = 0; i < n; i++) {
      double e = power(a[i]);
      a[i] = e;
      sum[i] += e;
    }
  }

  /** The 64th power, less the cut. */
  private static double power(double root) {
    double e = root * root;
    e *= e;
    e *= e;
    e *= e;
    e *= e;
    return Math.max(e * e - CUT, 0);
  }

  /** A sum is at least 1, or else 0 at a state with no allowed action. */
  private static void invert(double[] sum, int n) {
    for (int i = 0; i < n; i++) sum[i] = 1 / Math.max(sum[i], 1);
  }
}
