package dev.formiga.control.linear;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * One backward step of the Riccati recursion, in the Joseph form, which keeps M positive definite.
 *
 * <pre>
 * H = R + BᵀMB;   K = −H⁻¹BᵀMA;   F = A + BK;   M ← Q + FᵀMF + KᵀRK
 * </pre>
 *
 * It works in its own matrices, which the next step overwrites.
 */
public final class Riccati {
  private final DMatrixRMaj q;
  private final DMatrixRMaj r;
  private final DMatrixRMaj m;
  private final DMatrixRMaj k;
  private final DMatrixRMaj f;
  private final DMatrixRMaj bmb;
  private final DMatrixRMaj inverse;
  private final DMatrixRMaj h;
  private final DMatrixRMaj bm;
  private final DMatrixRMaj wide;
  private final DMatrixRMaj square;
  private final LinearSolverDense<DMatrixRMaj> cholesky;

  /** Starts from the weight {@code last} on the final state. Q weighs states and R actions. */
  public Riccati(DMatrixRMaj q, DMatrixRMaj r, DMatrixRMaj last) {
    this.q = q;
    this.r = r;
    m = last.copy();
    f = q.createLike();
    square = q.createLike();
    k = new DMatrixRMaj(r.numRows, q.numRows);
    bm = k.createLike();
    wide = k.createLike();
    bmb = r.createLike();
    h = r.createLike();
    inverse = r.createLike();
    cholesky = LinearSolverFactory_DDRM.chol(r.numRows);
  }

  /** Takes a step on x' = A x + B u. Returns false if the numbers have overflowed. */
  public boolean step(DMatrixRMaj a, DMatrixRMaj b) {
    CommonOps_DDRM.multTransA(b, m, bm);
    CommonOps_DDRM.mult(bm, b, bmb);
    CommonOps_DDRM.add(r, bmb, h);
    if (!cholesky.setA(h)) return false;
    CommonOps_DDRM.mult(-1, bm, a, wide);
    cholesky.solve(wide, k);
    cholesky.invert(inverse);
    f.setTo(a);
    CommonOps_DDRM.multAdd(b, k, f);
    CommonOps_DDRM.mult(m, f, square);
    CommonOps_DDRM.mult(r, k, wide);
    int n = m.numRows;
    for (int i = 0; i < n; i++) {
      for (int j = i; j < n; j++) {
        double entry = q.data[i * n + j] + columns(f, i, square, j) + columns(k, i, wide, j);
        m.data[i * n + j] = entry;
        m.data[j * n + i] = entry;
      }
    }
    return Double.isFinite(CommonOps_DDRM.trace(m));
  }

  /** An entry of aᵀb. M is symmetric, so only half of its entries are computed. */
  private static double columns(DMatrixRMaj a, int i, DMatrixRMaj b, int j) {
    double sum = 0;
    for (int at = 0; at < a.getNumElements(); at += a.numCols)
      sum += a.data[at + i] * b.data[at + j];
    return sum;
  }

  /** M, the weight on the state before the step just taken. */
  public DMatrixRMaj weight() {
    return m;
  }

  /** The gain K of the step just taken. */
  public DMatrixRMaj gain() {
    return k;
  }

  DMatrixRMaj closedLoop() {
    return f;
  }

  /** BᵀMB, the price of noise in the action that the plant feels. */
  DMatrixRMaj noisePrice() {
    return bmb;
  }

  /** H⁻¹. */
  DMatrixRMaj inverseCurvature() {
    return inverse;
  }
}
