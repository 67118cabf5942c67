package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.threads.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.ejml.data.DMatrixSparseCSC;

/**
 * The factors L·D·U of d·I − A, for a sparse A and a d that makes the diagonal dominant.
 *
 * <p>Such a matrix needs no pivoting, so L and Uᵀ share one pattern, which the elimination tree of
 * A + Aᵀ gives in advance. EJML's LU searches for each column's pattern and pivot as it goes, and
 * takes several times as long. A row depends only on the rows below it in that tree, so threads
 * share out its branches.
 */
final class SparseLu {
  /** A smaller entry counts as 0. Products of such entries are subnormal, and very slow. */
  private static final double NEGLIGIBLE = 1e-150;

  /**
   * The elimination tree is cut into this many bands, whose subtrees halve from one to the next.
   */
  private static final int BANDS = 6;

  private final Pattern pattern;
  private final int[] indices;
  private final double[] lower;
  private final double[] upper;
  private final double[] diagonal;

  /**
   * Connected rows of one band of the elimination tree, in a list that is linked in rising order.
   */
  private static final class Branch {
    final int subtreeSize;
    final int[] following;
    int first = -1;

    Branch(int subtreeSize, int[] following) {
      this.subtreeSize = subtreeSize;
      this.following = following;
    }
  }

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

    /**
     * The branches of each band, from the leaves' band on. No row of a band needs another branch of
     * it.
     */
    private List<List<Branch>> branches() {
      int n = parent.length;
      int[] size = new int[n];
      for (int k = 0; k < n; k++) {
        size[k]++;
        if (parent[k] >= 0) size[parent[k]] += size[k];
      }
      List<List<Branch>> bands =
          Stream.<List<Branch>>generate(ArrayList::new).limit(BANDS).toList();
      Branch[] branchOf = new Branch[n];
      int[] following = new int[n];
      for (int k = n - 1; k >= 0; k--) {
        int band = band(size[k]);
        boolean begins = parent[k] < 0 || band != band(size[parent[k]]);
        branchOf[k] = begins ? new Branch(size[k], following) : branchOf[parent[k]];
        if (begins) bands.get(band).add(branchOf[k]);
        following[k] = branchOf[k].first;
        branchOf[k].first = k;
      }
      return bands;
    }

    /** The last band has the subtrees with over two thirds of all rows. */
    private int band(int subtreeSize) {
      return Math.max(0, BANDS - 1 - Math.getExponent(4.0 / 3 * parent.length / subtreeSize));
    }

    /** The number of entries in A. */
    int matrixEntries() {
      return sides[0].nz_length;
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

  /** Factors d·I − A. */
  SparseLu(Pattern pattern, double d) {
    this.pattern = pattern;
    int n = pattern.parent.length;
    indices = new int[pattern.start[n]];
    lower = new double[indices.length];
    upper = new double[indices.length];
    diagonal = new double[n];
    Factoring factoring = new Factoring(n, d);
    for (List<Branch> band : pattern.branches())
      Parallel.forEach(band.size(), b -> factoring.factor(band.get(b)));
  }

  /**
   * Computes a row of L and a column of U at a time. Branches touch different entries of its
   * arrays.
   */
  private final class Factoring {
    private final double d;
    private final int[] start = pattern.start;

    /** Where the next entry of each column of L, and row of U, will be stored. */
    private final int[] end;

    private final int[] seenAt;

    // What is left of the matrix's column k and row k.
    private final double[] column;
    private final double[] row;

    Factoring(int n, double d) {
      this.d = d;
      end = Arrays.copyOf(start, n);
      seenAt = new int[n];
      column = new double[n];
      row = new double[n];
    }

    void factor(Branch branch) {
      int[] list = new int[branch.subtreeSize];
      for (int k = branch.first; k >= 0; k = branch.following[k]) factorRow(k, list);
    }

    private void factorRow(int k, int[] list) {
      subtractColumn(pattern.sides[0], k, column);
      subtractColumn(pattern.sides[1], k, row);
      diagonal[k] = d + column[k];
      column[k] = 0;
      row[k] = 0;
      int at = pattern.listRow(k, seenAt, list);
      while (at < list.length) {
        int j = list[at++];
        int parent = pattern.parent[j];
        boolean paired =
            at < list.length
                && list[at] == parent
                && end[j] - start[j] == end[parent] - start[parent] + 1;
        if (paired) eliminatePair(j, list[at++], k);
        else eliminate(j, k);
      }
    }

    /** Computes L(k, j) and U(j, k). */
    private void eliminate(int j, int k) {
      double above = take(column, j);
      double beside = take(row, j);
      int last = above == 0 && beside == 0 ? 0 : end[j];
      for (int p = start[j]; p < last; p++) {
        column[indices[p]] -= lower[p] * above;
        row[indices[p]] -= upper[p] * beside;
      }
      store(j, k, above, beside);
    }

    /** Eliminates j and its parent in one loop, where their other entries are in the same rows. */
    private void eliminatePair(int j, int parent, int k) {
      double above = take(column, j);
      double beside = take(row, j);
      column[parent] -= lower[start[j]] * above;
      row[parent] -= upper[start[j]] * beside;
      double parentAbove = take(column, parent);
      double parentBeside = take(row, parent);
      int shift = start[j] + 1 - start[parent];
      for (int p = start[parent], last = end[parent]; p < last; p++) {
        int i = indices[p];
        column[i] = column[i] - lower[p + shift] * above - lower[p] * parentAbove;
        row[i] = row[i] - upper[p + shift] * beside - upper[p] * parentBeside;
      }
      store(j, k, above, beside);
      store(parent, k, parentAbove, parentBeside);
    }

    private void store(int j, int k, double above, double beside) {
      int p = end[j]++;
      indices[p] = k;
      lower[p] = beside / diagonal[j];
      upper[p] = above / diagonal[j];
      diagonal[k] -= lower[p] * above;
    }
  }

  /** Returns an entry, and clears it. */
  private static double take(double[] values, int j) {
    double value = values[j];
    values[j] = 0;
    return Math.abs(value) < NEGLIGIBLE ? 0 : value;
  }

  /** Subtracts a column's entries, down to the diagonal. */
  private static void subtractColumn(DMatrixSparseCSC matrix, int k, double[] from) {
    for (int p = matrix.col_idx[k]; p < matrix.col_idx[k + 1]; p++) {
      if (matrix.nz_rows[p] <= k) from[matrix.nz_rows[p]] -= matrix.nz_values[p];
    }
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
