package dev.formiga.control.fit;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * A step of Fisher's scoring, I·step = gradient, as the least-squares problem R·step = residuals
 * with RᵀR = I. A constant that the step would push past its limit is held there.
 */
final class ScoringStep {
  /**
   * Each diagonal entry of I gains |gradient|/REACH. So a constant with almost no information, such
   * as a noise that is far too small, moves by about this much and no further.
   */
  private static final double REACH = 2;

  /** The diagonal grows by this share, which makes I invertible if two constants act alike. */
  private static final double RIDGE = 1e-10;

  private final DMatrixRMaj root;
  private final double[] residuals;

  ScoringStep(SearchSpace space, Score score) {
    int size = space.dimension();
    root = new DMatrixRMaj(size, size);
    residuals = new double[size];
    boolean[] held = new boolean[size];
    var unused = holdOutward(space, score.point, score.gradient, held);
    double[] step;
    do {
      factor(score, held);
      step = residuals.clone();
      TriangularSolver_DDRM.solveU(root.data, step, size);
    } while (holdOutward(space, score.point, step, held));
  }

  /** Holds each constant that a direction would push past its limit, and says if there was any. */
  private static boolean holdOutward(
      SearchSpace space, double[] point, double[] direction, boolean[] held) {
    boolean any = false;
    for (int k = 0; k < held.length; k++) {
      boolean outward =
          (point[k] == space.low[k] && direction[k] < 0)
              || (point[k] == space.high[k] && direction[k] > 0);
      if (outward && !held[k]) held[k] = any = true;
    }
    return any;
  }

  private void factor(Score score, boolean[] held) {
    int size = held.length;
    DMatrixRMaj curvature = new DMatrixRMaj(size, size);
    for (int k = 0; k < size; k++) {
      for (int j = 0; j < size; j++)
        curvature.set(k, j, held[k] || held[j] ? 0 : score.information[k][j]);
      double diagonal = score.information[k][k] * (1 + RIDGE) + Math.abs(score.gradient[k]) / REACH;
      curvature.set(k, k, diagonal > Double.MIN_NORMAL ? diagonal : 1);
      residuals[k] = held[k] ? 0 : score.gradient[k];
    }
    var cholesky = DecompositionFactory_DDRM.chol(size, true);
    if (!cholesky.decompose(curvature))
      throw new IllegalStateException("Fisher's information is not positive definite");
    SimpleMatrix lower = SimpleMatrix.wrap(cholesky.getT(null));
    TriangularSolver_DDRM.solveL(lower.getDDRM().data, residuals, size);
    root.setTo(lower.transpose().getDDRM());
  }

  /** R, which is upper triangular. */
  double[][] root() {
    return root.get2DData();
  }

  double[] residuals() {
    return residuals.clone();
  }

  /** The rise in log-likelihood that the step promises. */
  double gain() {
    double sum = 0;
    for (double residual : residuals) sum += residual * residual;
    return sum / 2;
  }
}
