package dev.formiga.control.dynamics;

import dev.formiga.runtime.expr.Operator;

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

  /** out = a/b. */
  public static void divide(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] / b[i];
  }

  static void apply(Operator operator, double[] a, double[] b, double[] out, int n) {
    switch (operator) {
      case ADD -> affine(1, a, b, out, n);
      case SUBTRACT -> affine(-1, b, a, out, n);
      case MULTIPLY -> multiply(a, b, out, n);
      case DIVIDE -> divide(a, b, out, n);
      case NEGATE -> affine(-1, a, -0.0, out, n);
      case EXP -> exp(a, 0, out, n);
      default -> each(operator, a, b, out, n);
    }
  }

  private static void each(Operator operator, double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = operator.apply(a[i], b[i]);
  }

  /**
   * out = exp(a − shift), as exp(y)^4096 with a short series for y = (a − shift)/4096. The relative
   * error is under 1e-12 for arguments within ±100, and under 1e-8 for any other. Math.exp has no
   * vector form.
   */
  public static void exp(double[] a, double shift, double[] out, int n) {
    shrink(a, shift, out, n);
    series(out, n);
    raise(out, n);
  }

  private static void shrink(double[] a, double shift, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = Math.max(a[i] - shift, -800) * (1.0 / 4096);
  }

  private static void series(double[] a, int n) {
    for (int i = 0; i < n; i++) {
      double y = a[i];
      double tail = 1 / 120.0 + y * (1 / 720.0 + y * (1 / 5040.0 + y * (1 / 40320.0)));
      a[i] = 1 + y * (1 + y * (1 / 2.0 + y * (1 / 6.0 + y * (1 / 24.0 + y * tail))));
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
}
