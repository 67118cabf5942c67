package dev.formiga.control.solve.finite;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.sparse.csc.CommonOps_DSCC;

/**
 * Nested dissection, which EJML lacks: an order of a sparse matrix's rows that keeps its LU factors
 * sparse. The middle level of a breadth-first search cuts each connected piece in two, and is
 * ordered after both halves.
 */
final class NestedDissection {
  private static final int SMALLEST_PIECE = 16;

  private final DMatrixSparseCSC[] edges;
  private final int[] order;
  private final int[] level;
  private final int[] queue;
  private int unplaced;
  private double operations;
  private double entries;

  NestedDissection(DMatrixSparseCSC matrix) {
    edges = new DMatrixSparseCSC[] {matrix, CommonOps_DSCC.transpose(matrix, null, null)};
    unplaced = matrix.numRows;
    order = new int[unplaced];
    level = new int[unplaced]; // 0: waiting; above 0: reached; −1: placed
    queue = new int[unplaced];
    Deque<int[]> pieces = new ArrayDeque<>();
    pieces.push(IntStream.range(0, unplaced).toArray());
    while (!pieces.isEmpty()) {
      int[] piece = pieces.pop();
      for (int start : piece) {
        if (level[start] == 0) pieces.push(cut(start));
      }
      if (!pieces.isEmpty()) {
        for (int node : piece) level[node] = Math.min(level[node], 0);
      }
    }
  }

  /** Places the cut of the connected piece around a node, and returns the piece. */
  private int[] cut(int start) {
    int size = search(start);
    for (int i = 0; i < size; i++) level[queue[i]] = 0;
    search(queue[size - 1]);
    int middle = level[queue[size / 2]];
    int before = unplaced;
    for (int i = 0; i < size; i++) {
      if (size > SMALLEST_PIECE && level[queue[i]] != middle) continue;
      level[queue[i]] = -1;
      order[--unplaced] = queue[i];
    }
    // The cut fills in, together with the earlier cuts around its piece.
    double front = Math.min(3.0 * (before - unplaced), order.length);
    operations += front * front * (before - unplaced);
    entries += front * (before - unplaced);
    return Arrays.copyOf(queue, size);
  }

  private int search(int start) {
    int size = 0;
    queue[size++] = start;
    level[start] = 1;
    for (int at = 0; at < size; at++) {
      int node = queue[at];
      for (DMatrixSparseCSC matrix : edges) {
        for (int k = matrix.col_idx[node]; k < matrix.col_idx[node + 1]; k++) {
          int other = matrix.nz_rows[k];
          if (level[other] != 0) continue;
          level[other] = level[node] + 1;
          queue[size++] = other;
        }
      }
    }
    return size;
  }

  /** The rows, in their new order. */
  int[] order() {
    return order;
  }

  /** About how many multiplications the factorisation will take. */
  double operations() {
    return operations;
  }

  /** About how many entries each of the two factors will have. */
  double entries() {
    return entries;
  }
}
