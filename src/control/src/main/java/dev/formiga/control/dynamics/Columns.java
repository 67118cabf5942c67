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

  static void divide(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] / b[i];
  }

  static void apply(Operator operator, double[] a, double[] b, double[] out, int n) {
    switch (operator) {
      case ADD -> affine(1, a, b, out, n);
      case SUBTRACT -> affine(-1, b, a, out, n);
      case MULTIPLY -> multiply(a, b, out, n);
      case DIVIDE -> divide(a, b, out, n);
      case NEGATE -> affine(-1, a, -0.0, out, n);
      default -> each(operator, a, b, out, n);
    }
  }

  private static void each(Operator operator, double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = operator.apply(a[i], b[i]);
  }
}
