package dev.formiga.control.internal.numerics;

import org.ejml.data.DMatrixRMaj;

/**
 * c += aᵀb, in tiles of four by four that stay in registers. On the small matrices of a Riccati
 * step this is twice as fast as EJML's product, which finishes one sum before it starts the next.
 *
 * <p>A plant's tangent has many zeros. So in four columns of one factor, the rows of zeros at the
 * top and at the bottom are left out of the sums.
 */
public final class SmallProducts {
  private SmallProducts() {}

  /** For any result. It skips zeros of b. */
  public static void add(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
    for (int j = 0; j < c.numCols; j += 4) {
      int end = endOfNonzeros(b, j);
      int first = firstNonzero(b, j, end);
      for (int i = 0; i < c.numRows; i += 4) tile(a, i, b, j, c, first, end);
    }
  }

  /**
   * For a symmetric result: computes the upper tiles, and mirrors the upper triangle. It skips
   * zeros of a.
   */
  public static void addSymmetric(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
    for (int i = 0; i < c.numRows; i += 4) {
      int end = endOfNonzeros(a, i);
      int first = firstNonzero(a, i, end);
      for (int j = i; j < c.numCols; j += 4) tile(a, i, b, j, c, first, end);
    }
    mirror(c.data, c.numRows);
  }

  private static void mirror(double[] square, int size) {
    for (int i = 1; i < size; i++) {
      for (int j = 0; j < i; j++) square[i * size + j] = square[j * size + i];
    }
  }

  private static int endOfNonzeros(DMatrixRMaj matrix, int column) {
    int end = matrix.numRows;
    while (end > 0 && hasFourZeros(matrix, end - 1, column)) end--;
    return end;
  }

  private static int firstNonzero(DMatrixRMaj matrix, int column, int end) {
    int first = 0;
    while (first < end && hasFourZeros(matrix, first, column)) first++;
    return first;
  }

  private static boolean hasFourZeros(DMatrixRMaj matrix, int row, int column) {
    double[] x = matrix.data;
    int at = row * matrix.numCols + column;
    return column + 4 <= matrix.numCols
        && Math.abs(x[at]) + Math.abs(x[at + 1]) + Math.abs(x[at + 2]) + Math.abs(x[at + 3]) == 0;
  }

  /**
   * Adds the tile at (i, j), summed over the rows of a and b from {@code first} up to {@code end}.
   */
  private static void tile(
      DMatrixRMaj a, int i, DMatrixRMaj b, int j, DMatrixRMaj c, int first, int end) {
    if (i + 4 > c.numRows || j + 4 > c.numCols) {
      edge(a, i, b, j, c);
      return;
    }
    double c00 = 0, c01 = 0, c02 = 0, c03 = 0, c10 = 0, c11 = 0, c12 = 0, c13 = 0;
    double c20 = 0, c21 = 0, c22 = 0, c23 = 0, c30 = 0, c31 = 0, c32 = 0, c33 = 0;
    double[] x = a.data;
    double[] y = b.data;
    for (int k = first, p = k * a.numCols + i, q = k * b.numCols + j;
        k < end;
        k++, p += a.numCols, q += b.numCols) {
      double y0 = y[q], y1 = y[q + 1], y2 = y[q + 2], y3 = y[q + 3];
      double x0 = x[p], x1 = x[p + 1], x2 = x[p + 2], x3 = x[p + 3];
      c00 += x0 * y0;
      c01 += x0 * y1;
      c02 += x0 * y2;
      c03 += x0 * y3;
      c10 += x1 * y0;
      c11 += x1 * y1;
      c12 += x1 * y2;
      c13 += x1 * y3;
      c20 += x2 * y0;
      c21 += x2 * y1;
      c22 += x2 * y2;
      c23 += x2 * y3;
      c30 += x3 * y0;
      c31 += x3 * y1;
      c32 += x3 * y2;
      c33 += x3 * y3;
    }
    addFour(c.data, i * c.numCols + j, c00, c01, c02, c03);
    addFour(c.data, (i + 1) * c.numCols + j, c10, c11, c12, c13);
    addFour(c.data, (i + 2) * c.numCols + j, c20, c21, c22, c23);
    addFour(c.data, (i + 3) * c.numCols + j, c30, c31, c32, c33);
  }

  private static void addFour(double[] out, int at, double a, double b, double c, double d) {
    out[at] += a;
    out[at + 1] += b;
    out[at + 2] += c;
    out[at + 3] += d;
  }

  private static void edge(DMatrixRMaj a, int top, DMatrixRMaj b, int left, DMatrixRMaj c) {
    for (int i = top; i < Math.min(top + 4, c.numRows); i++) {
      for (int j = left; j < Math.min(left + 4, c.numCols); j++) {
        double sum = 0;
        for (int k = 0; k < a.numRows; k++) sum += a.unsafe_get(k, i) * b.unsafe_get(k, j);
        c.data[i * c.numCols + j] += sum;
      }
    }
  }
}
