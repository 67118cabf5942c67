package dev.formiga.control.solve.finite;

import java.util.Arrays;
import org.ejml.data.DMatrixSparseCSC;

/**
 * The factors L·D·U of d·I − A, for a sparse A and a d that makes the diagonal dominant.
 *
 * <p>Such a matrix needs no pivoting, so L and Uᵀ share one pattern, which the elimination tree of
 * A + Aᵀ gives in advance. EJML's LU searches for each column's pattern and pivot as it goes, and
 * takes several times as long.
 */
final class SparseLu {
  /** A smaller entry counts as 0. Products of such entries are subnormal, and very slow. */
  private static final double NEGLIGIBLE = 1e-150;

  private final Pattern pattern;
  private final int[] indices;
  private final double[] lower;
  private final double[] upper;
  private final double[] diagonal;

  /** Where the factors of a matrix have entries. */
  static final class Pattern {
    /** A and Aᵀ, by columns. */
    private final DMatrixSparseCSC[] sides;

    /** The elimination tree, with −1 at its roots. */
    private final int[] parent;

    /** Column j of L, and row j of U, have the entries from start[j] to start[j + 1]. */
    private final int[] start;

    private long entries;

    Pattern(DMatrixSparseCSC matrix, DMatrixSparseCSC transposed) {
      sides = new DMatrixSparseCSC[] {matrix, transposed};
      int n = matrix.numRows;
      parent = new int[n];
      start = new int[n + 1];
      Arrays.fill(parent, -1);
      int[] seenAt = new int[n];
      for (int k = 0; k < n; k++) countRow(k, seenAt);
      for (int j = 0; j < n; j++) {
        entries += start[j + 1];
        start[j + 1] = (int) entries;
      }
    }

    private void countRow(int k, int[] seenAt) {
      seenAt[k] = k;
      for (DMatrixSparseCSC side : sides) {
        for (int p = side.col_idx[k]; p < side.col_idx[k + 1]; p++) {
          for (int j = side.nz_rows[p]; j < k && seenAt[j] != k; j = parent[j]) {
            if (parent[j] < 0) parent[j] = k;
            start[j + 1]++;
            seenAt[j] = k;
          }
        }
      }
    }

    /** The number of entries in each of L and U. */
    long entries() {
      return entries;
    }

    /**
     * Lists the columns in which row k of L has entries, each before its parent, at the end of an
     * array. Returns where the list starts.
     */
    private int listRow(int k, int[] seenAt, int[] list) {
      int top = list.length;
      seenAt[k] = k;
      for (DMatrixSparseCSC side : sides) {
        for (int p = side.col_idx[k]; p < side.col_idx[k + 1]; p++) {
          int length = 0;
          for (int j = side.nz_rows[p]; j < k && seenAt[j] != k; j = parent[j]) {
            list[length++] = j;
            seenAt[j] = k;
          }
          while (length > 0) list[--top] = list[--length];
        }
      }
      return top;
    }
  }

  /** Factors d·I − A, a row of L and a column of U at a time. */
  SparseLu(Pattern pattern, double d) {
    this.pattern = pattern;
    int n = pattern.parent.length;
    indices = new int[pattern.start[n]];
    lower = new double[indices.length];
    upper = new double[indices.length];
    diagonal = new double[n];
    int[] filled = Arrays.copyOf(pattern.start, n);
    int[] seenAt = new int[n];
    int[] list = new int[n];
    double[] column = new double[n];
    double[] row = new double[n];
    for (int k = 0; k < n; k++) {
      subtractColumn(pattern.sides[0], k, column);
      subtractColumn(pattern.sides[1], k, row);
      diagonal[k] = d + column[k];
      column[k] = 0;
      row[k] = 0;
      for (int at = pattern.listRow(k, seenAt, list); at < n; at++)
        eliminate(list[at], k, filled[list[at]]++, column, row);
    }
  }

  /** Subtracts a column's entries, down to the diagonal. */
  private static void subtractColumn(DMatrixSparseCSC matrix, int k, double[] from) {
    for (int p = matrix.col_idx[k]; p < matrix.col_idx[k + 1]; p++) {
      if (matrix.nz_rows[p] <= k) from[matrix.nz_rows[p]] -= matrix.nz_values[p];
    }
  }

  /** Computes L(k, j) and U(j, k), which are stored at {@code end}. */
  private void eliminate(int j, int k, int end, double[] column, double[] row) {
    double above = Math.abs(column[j]) < NEGLIGIBLE ? 0 : column[j];
    double beside = Math.abs(row[j]) < NEGLIGIBLE ? 0 : row[j];
    column[j] = 0;
    row[j] = 0;
    indices[end] = k;
    if (above == 0 && beside == 0) return;
    for (int p = pattern.start[j]; p < end; p++) {
      column[indices[p]] -= lower[p] * above;
      row[indices[p]] -= upper[p] * beside;
    }
    lower[end] = beside / diagonal[j];
    upper[end] = above / diagonal[j];
    diagonal[k] -= lower[end] * above;
  }

  /** Replaces b with the z for which the matrix, or its transpose, times z is b. */
  void solve(double[] b, boolean transposed) {
    double[] first = transposed ? upper : lower;
    double[] second = transposed ? lower : upper;
    int[] start = pattern.start;
    for (int j = 0; j < b.length; j++) {
      double known = b[j];
      for (int p = start[j]; p < start[j + 1]; p++) b[indices[p]] -= first[p] * known;
    }
    for (int j = b.length - 1; j >= 0; j--) {
      double sum = b[j] / diagonal[j];
      for (int p = start[j]; p < start[j + 1]; p++) sum -= second[p] * b[indices[p]];
      b[j] = sum;
    }
  }
}
