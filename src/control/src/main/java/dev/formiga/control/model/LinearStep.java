package dev.formiga.control.model;

import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;

/**
 * One move x' = A x + B u + e, with e ~ Normal(0, noise). The matrices are shared: do not change
 * them.
 *
 * @param b has no columns if the plant is only filtered
 */
public record LinearStep(SimpleMatrix a, SimpleMatrix b, SimpleMatrix noise) {
  /** Writes A x + B u into {@code next}. */
  public void nextMean(double[] x, double[] u, double[] next) {
    DMatrixRMaj byState = a.getDDRM();
    DMatrixRMaj byAction = b.getDDRM();
    for (int v = 0; v < byState.numRows; v++) {
      double sum = 0;
      for (int j = 0; j < byState.numCols; j++) sum += byState.unsafe_get(v, j) * x[j];
      for (int j = 0; j < byAction.numCols; j++) sum += byAction.unsafe_get(v, j) * u[j];
      next[v] = sum;
    }
  }
}
