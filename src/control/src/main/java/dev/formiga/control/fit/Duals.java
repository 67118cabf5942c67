package dev.formiga.control.fit;

import java.util.Arrays;

/**
 * Arithmetic on dual numbers. Each is an array that holds a value, and then its derivative by each
 * unknown constant.
 */
final class Duals {
  private Duals() {}

  static void clear(double[] a) {
    Arrays.fill(a, 0);
  }

  static void copy(double[] from, double[] to) {
    System.arraycopy(from, 0, to, 0, from.length);
  }

  /** sum += weight·a. */
  static void add(double weight, double[] a, double[] sum) {
    for (int k = 0; k < sum.length; k++) sum[k] += weight * a[k];
  }

  /** sum += weight·a·b. */
  static void addProduct(double weight, double[] a, double[] b, double[] sum) {
    double first = weight * a[0];
    double second = weight * b[0];
    sum[0] += first * b[0];
    for (int k = 1; k < sum.length; k++) sum[k] += first * b[k] + second * a[k];
  }

  /** out = Σⱼ aⱼ·bⱼ. */
  static void dot(double[][] a, double[][] b, double[] out) {
    clear(out);
    for (int j = 0; j < a.length; j++) addProduct(1, a[j], b[j], out);
  }

  /** out = a/b, where out may be a. */
  static void divide(double[] a, double[] b, double[] out) {
    double inverse = 1 / b[0];
    double quotient = a[0] * inverse;
    out[0] = quotient;
    for (int k = 1; k < out.length; k++) out[k] = (a[k] - quotient * b[k]) * inverse;
  }

  /** out = weight·√a, or 0 if a is not positive. */
  static void root(double weight, double[] a, double[] out) {
    if (!(a[0] > 0)) {
      clear(out);
      return;
    }
    double root = Math.sqrt(a[0]);
    double slope = weight / (2 * root);
    out[0] = weight * root;
    for (int k = 1; k < out.length; k++) out[k] = slope * a[k];
  }

  static boolean isFinite(double[] a) {
    double sum = 0;
    for (double entry : a) sum += entry;
    return Double.isFinite(sum);
  }
}
