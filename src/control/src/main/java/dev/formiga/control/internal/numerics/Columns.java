package dev.formiga.control.internal.numerics;

import org.ejml.data.DMatrixRMaj;

/**
 * Arithmetic on whole columns. Each loop is short and indexes every array alike, which is what the
 * JIT compiler needs to use vector instructions. A result may overwrite an argument.
 */
public final class Columns {
  private Columns() {}

  /** out = k·a + b. */
  public static void affine(double k, double[] a, double b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = k * a[i] + b;
  }

  /** out = k·a + b. */
  public static void affine(double k, double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = k * a[i] + b[i];
  }

  /** out = a·b. */
  public static void multiply(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] * b[i];
  }

  /**
   * out = exp(k·a), as r(y)^4096 with the (3, 3) Padé form r of exp at y = k·a/4096. The relative
   * error is about 1e-12 for arguments within ±100, and under 1e-6 for any other. Math.exp has no
   * vector form.
   */
  public static void exp(double k, double[] a, double[] out, int n) {
    exp(k, a, 0, 800, out, n);
  }

  /** out = exp(k·a + b), with the argument held between −800, which gives 0, and {@code most}. */
  private static void exp(double k, double[] a, double b, double most, double[] out, int n) {
    shrink(k / 4096, a, b / 4096, most / 4096, out, n);
    pade(out, n);
    raise(out, n);
  }

  /** out = exp(a − level), but at most e^64, so that sums of such weights cannot overflow. */
  public static void weights(double[] a, double level, double[] out, int n) {
    exp(1, a, -level, 64, out, n);
  }

  private static void shrink(double k, double[] a, double b, double most, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = Math.min(Math.max(k * a[i] + b, -800.0 / 4096), most);
  }

  private static void pade(double[] a, int n) {
    for (int i = 0; i < n; i++) {
      double y = a[i];
      double even = 120 + 12 * (y * y);
      double odd = y * (60 + y * y);
      a[i] = (even + odd) / (even - odd);
    }
  }

  private static void raise(double[] a, int n) {
    for (int i = 0; i < n; i++) a[i] = power16(power16(power16(a[i])));
  }

  private static double power16(double x) {
    double square = x * x;
    double fourth = square * square;
    double eighth = fourth * fourth;
    return eighth * eighth;
  }

  /** Adds M·in to out, item by item. Both are laid out as [variable][item]. */
  public static void addProduct(DMatrixRMaj m, double[][] in, double[][] out, int n) {
    for (int j = 0; j < m.numCols; j++) addColumnProduct(m, j, in[j], out, n);
  }

  /** Adds column j of M, times each item of {@code in}, to out. */
  public static void addColumnProduct(DMatrixRMaj m, int j, double[] in, double[][] out, int n) {
    for (int v = 0; v < m.numRows; v++) {
      if (m.get(v, j) != 0) affine(m.get(v, j), in, out[v], out[v], n);
    }
  }
}
