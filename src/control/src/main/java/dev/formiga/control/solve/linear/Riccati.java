package dev.formiga.control.solve.linear;

import dev.formiga.control.internal.numerics.SmallProducts;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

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
  private DMatrixRMaj q;
  private DMatrixRMaj r;
  private final DMatrixRMaj m;
  private final DMatrixRMaj k;
  private final DMatrixRMaj f;
  private final DMatrixRMaj bmb;
  private final DMatrixRMaj inverse;
  private final DMatrixRMaj h;
  private final DMatrixRMaj mb;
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
    mb = new DMatrixRMaj(q.numRows, r.numRows);
    wide = k.createLike();
    bmb = r.createLike();
    h = r.createLike();
    inverse = r.createLike();
    cholesky = LinearSolverFactory_DDRM.chol(r.numRows);
  }

  /** Gives the steps that follow other weights Q and R. */
  void setWeights(DMatrixRMaj onStates, DMatrixRMaj onActions) {
    q = onStates;
    r = onActions;
  }

  /** Takes a step on x' = A x + B u. Returns false if the numbers have overflowed. */
  public boolean step(DMatrixRMaj a, DMatrixRMaj b) {
    return step(a, b, null);
  }

  /**
   * Takes a step that may also have a cost of its own, with the curvature C by the state and then
   * the action. That adds C_uu to BᵀMB, C_ux to BᵀMA, and [I; K]ᵀC[I; K] to M.
   */
  boolean step(DMatrixRMaj a, DMatrixRMaj b, @Nullable DMatrixRMaj c) {
    int n = q.numRows;
    product(m, b, mb);
    product(b, mb, bmb);
    if (c != null)
      CommonOps_DDRM.addEquals(bmb, CommonOps_DDRM.extract(c, n, c.numRows, n, c.numRows));
    CommonOps_DDRM.add(r, bmb, h);
    if (!cholesky.setA(h)) return false;
    cholesky.invert(inverse);
    product(mb, a, wide);
    if (c != null) CommonOps_DDRM.addEquals(wide, CommonOps_DDRM.extract(c, n, c.numRows, 0, n));
    product(inverse, wide, k);
    CommonOps_DDRM.changeSign(k);
    f.setTo(a);
    SmallProducts.add(CommonOps_DDRM.transpose(b, wide), k, f);
    product(m, f, square);
    product(r, k, wide);
    m.setTo(q);
    SmallProducts.addSymmetric(f, square, m);
    SmallProducts.addSymmetric(k, wide, m);
    if (c != null) {
      DMatrixRMaj lift = SimpleMatrix.identity(n).concatRows(SimpleMatrix.wrap(k)).getDDRM();
      SmallProducts.addSymmetric(lift, CommonOps_DDRM.mult(c, lift, null), m);
    }
    return Double.isFinite(CommonOps_DDRM.trace(m));
  }

  /** Sets c = aᵀb. */
  private static void product(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
    c.zero();
    SmallProducts.add(a, b, c);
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

  /** BᵀMB plus any C_uu, which weighs the noise in the action that reaches the plant. */
  DMatrixRMaj noiseWeight() {
    return bmb;
  }

  /** H⁻¹. */
  DMatrixRMaj inverseCurvature() {
    return inverse;
  }
}
