package dev.formiga.control.internal.numerics;

import java.util.Arrays;

/**
 * Arithmetic on whole arrays of one length. {@link Columns} does the like for the first n items.
 */
public final class Vectors {
  private Vectors() {}

  /** Σ a·b. */
  public static double dot(double[] a, double[] b) {
    return dot(a, b, a.length);
  }

  /** Σ a·b over the first n items, in four running sums so that additions overlap. */
  public static double dot(double[] a, double[] b, int n) {
    double s0 = 0;
    double s1 = 0;
    double s2 = 0;
    double s3 = 0;
    int i = 0;
    for (; i < n - 3; i += 4) {
      s0 += a[i] * b[i];
      s1 += a[i + 1] * b[i + 1];
      s2 += a[i + 2] * b[i + 2];
      s3 += a[i + 3] * b[i + 3];
    }
    for (; i < n; i++) s0 += a[i] * b[i];
    return s0 + s1 + s2 + s3;
  }

  /** Σ p·values, with 0·∞ = 0. */
  public static double expectation(double[] p, double[] values) {
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      if (p[i] != 0) sum += p[i] * values[i];
    }
    return sum;
  }

  /** The Euclidean length, √Σ v². */
  public static double norm(double[] v) {
    return Math.sqrt(dot(v, v));
  }

  /** Σ p·(ln p − logIdeal), with 0·∞ = 0. */
  public static double divergence(double[] p, double[] logIdeal) {
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      if (p[i] > 0) sum += p[i] * (Math.log(p[i]) - logIdeal[i]);
    }
    return sum;
  }

  /** Copies every row of a table into another of the same shape. */
  public static void copy(double[][] from, double[][] to) {
    for (int i = 0; i < from.length; i++) System.arraycopy(from[i], 0, to[i], 0, from[i].length);
  }

  /** A new table with the same values. */
  public static double[][] copyOf(double[][] table) {
    return Arrays.stream(table).map(double[]::clone).toArray(double[][]::new);
  }

  /** Sets negative weights to 0 and scales the rest to sum to 1. Returns their sum before that. */
  public static double normalize(double[] weights) {
    Arrays.setAll(weights, i -> Math.max(0, weights[i]));
    double sum = Arrays.stream(weights).sum();
    Arrays.setAll(weights, i -> weights[i] / sum);
    return sum;
  }

  /** A new array of equal values. */
  public static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  /** A new array of NaN, which stands for values that are not known. */
  public static double[] unknown(int length) {
    return filled(length, Double.NaN);
  }

  /** The values at some indices, in their order. */
  public static double[] select(double[] values, int[] indices) {
    double[] selected = new double[indices.length];
    for (int i = 0; i < selected.length; i++) selected[i] = values[indices[i]];
    return selected;
  }

  /** Some columns of a table, in the order of their indices. */
  public static double[][] select(double[][] table, int[] indices) {
    return Arrays.stream(table).map(row -> select(row, indices)).toArray(double[][]::new);
  }

  /** One column of a table. */
  public static double[] column(double[][] table, int index) {
    double[] column = new double[table.length];
    for (int i = 0; i < column.length; i++) column[i] = table[i][index];
    return column;
  }

  /** Whether every value is finite. */
  public static boolean isFinite(double[] values) {
    return Arrays.stream(values).allMatch(Double::isFinite);
  }

  /** The number from {@code least} to {@code greatest} that is nearest to a value. */
  public static double clamp(double value, double least, double greatest) {
    return Math.max(least, Math.min(greatest, value));
  }

  /** The sum of some numbers. */
  public static double sum(double[] values) {
    double sum = 0;
    for (double value : values) sum += value;
    return sum;
  }

  /** out = a + k·b. */
  public static void combine(double[] a, double k, double[] b, double[] out) {
    Columns.affine(k, b, a, out, out.length);
  }

  /** out = a∘b. */
  public static void multiply(double[] a, double[] b, double[] out) {
    Columns.multiply(a, b, out, out.length);
  }

  /** sum += a∘b. */
  public static void addProduct(double[] a, double[] b, double[] sum) {
    for (int i = 0; i < sum.length; i++) sum[i] += a[i] * b[i];
  }
}
