package dev.formiga.control.solve.affine;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * Minimises ½·dᵀHd + gᵀd with each entry of d between two limits, by the method of active sets. An
 * entry that ends at a limit is <i>held</i>, and the others are <i>free</i>. It serves one thread.
 */
final class BoundedQuadratic {
  // The caller writes these: H, g and the limits, which must admit d = 0.
  final DMatrixRMaj curvature;
  final double[] slope;
  final double[] least;
  final double[] most;

  private final int size;
  private final boolean[] held;
  private final double[] direction;
  private final CholeskyDecompositionInner_DDRM cholesky =
      new CholeskyDecompositionInner_DDRM(true);

  /** The Cholesky factor of H, with the identity's rows and columns for the held entries. */
  private final DMatrixRMaj factor;

  BoundedQuadratic(int size) {
    this.size = size;
    curvature = new DMatrixRMaj(size, size);
    factor = new DMatrixRMaj(size, size);
    slope = new double[size];
    least = new double[size];
    most = new double[size];
    direction = new double[size];
    held = new boolean[size];
  }

  /** Writes d. Returns false if H is not positive definite on the free entries. */
  boolean solve(double[] d) {
    Arrays.fill(d, 0);
    for (int i = 0; i < size; i++) held[i] = slope[i] > 0 ? least[i] == 0 : most[i] == 0;
    // Only rounding can make the method cycle, and d is then as good as it can be.
    for (int changes = 0; factorize(); changes++) {
      int changed = advance(d);
      if (changed < 0) changed = mostPulledInwards(d);
      if (changed < 0 || changes > 10 * size) return true;
      held[changed] = !held[changed];
    }
    return false;
  }

  /**
   * Writes −H⁻¹ for the entries that a solution left free, and 0 for the rest. Call it only once.
   */
  void response(DMatrixRMaj out) {
    TriangularSolver_DDRM.invertLower(factor.data, size);
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        double sum = 0;
        for (int k = i; k < size; k++) sum -= factor.data[k * size + i] * factor.data[k * size + j];
        out.data[i * size + j] = out.data[j * size + i] = held[i] || held[j] ? 0 : sum;
      }
    }
  }

  private boolean factorize() {
    for (int i = 0, at = 0; i < size; i++) {
      for (int j = 0; j < size; j++, at++)
        factor.data[at] = held[i] || held[j] ? (i == j ? 1 : 0) : curvature.data[at];
    }
    return cholesky.decompose(factor);
  }

  /** Moves d towards the free entries' minimum, and returns one whose limit stops it, or −1. */
  private int advance(double[] d) {
    for (int i = 0; i < size; i++) direction[i] = held[i] ? 0 : -slopeAt(d, i);
    TriangularSolver_DDRM.solveL(factor.data, direction, size);
    TriangularSolver_DDRM.solveTranL(factor.data, direction, size);
    double share = 1;
    int stopped = -1;
    for (int i = 0; i < size; i++) {
      double room = Math.abs(limitAhead(i) - d[i]);
      if (share * Math.abs(direction[i]) > room) {
        share = room / Math.abs(direction[i]);
        stopped = i;
      }
    }
    for (int i = 0; i < size; i++) d[i] += share * direction[i];
    if (stopped >= 0) d[stopped] = limitAhead(stopped);
    return stopped;
  }

  private double limitAhead(int i) {
    return direction[i] > 0 ? most[i] : least[i];
  }

  /** The held entry whose slope points most steeply away from its limit, or −1 if none does. */
  private int mostPulledInwards(double[] d) {
    int found = -1;
    double strongest = 0;
    for (int i = 0; i < size; i++) {
      double pull = held[i] ? slopeAt(d, i) * (2 * d[i] - least[i] - most[i]) : 0;
      if (pull > strongest) {
        strongest = pull;
        found = i;
      }
    }
    return found;
  }

  private double slopeAt(double[] d, int i) {
    double sum = slope[i];
    for (int j = 0; j < size; j++) sum += curvature.data[i * size + j] * d[j];
    return sum;
  }
}
