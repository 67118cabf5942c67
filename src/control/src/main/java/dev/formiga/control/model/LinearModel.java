package dev.formiga.control.model;

import dev.formiga.runtime.space.RealSpace;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;

/**
 * The design model x' = A x + B u + e, with e ~ Normal(0, noise), for which the optimal law has a
 * closed form. The matrices are shared: do not change them.
 */
public interface LinearModel {
  /** The state variables. */
  RealSpace states();

  /** The action variables. */
  RealSpace actions();

  /** The matrix A. */
  SimpleMatrix a();

  /** The matrix B, which has no columns if the plant is only filtered. */
  SimpleMatrix b();

  /** The covariance of e. */
  SimpleMatrix noise();

  /** Writes A x + B u into {@code next}. */
  default void nextMean(double[] x, double[] u, double[] next) {
    DMatrixRMaj a = a().getDDRM();
    DMatrixRMaj b = b().getDDRM();
    for (int v = 0; v < a.numRows; v++) {
      double sum = 0;
      for (int j = 0; j < a.numCols; j++) sum += a.unsafe_get(v, j) * x[j];
      for (int j = 0; j < b.numCols; j++) sum += b.unsafe_get(v, j) * u[j];
      next[v] = sum;
    }
  }
}
