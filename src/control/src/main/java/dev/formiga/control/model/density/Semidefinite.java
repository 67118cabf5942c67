package dev.formiga.control.model.density;

import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.interfaces.decomposition.QRDecomposition;
import org.ejml.simple.SimpleMatrix;

/**
 * A positive semidefinite matrix as F Fᵀ, where F has a column for each direction that it weighs.
 * The rank is judged on the matrix scaled to a unit diagonal, so the variables' units play no part.
 *
 * @param factor F
 * @param leftInverse a G with G F = I
 */
public record Semidefinite(SimpleMatrix factor, SimpleMatrix leftInverse) {
  /** For each variable, a scaled eigenvalue this large may be only rounding. */
  private static final double ROUNDING = 1e-14;

  /** Factors a symmetric matrix that has no negative eigenvalue. */
  public static Semidefinite of(SimpleMatrix matrix) {
    int n = matrix.getNumRows();
    double[] scale = IntStream.range(0, n).mapToDouble(i -> Math.sqrt(matrix.get(i, i))).toArray();
    DMatrixRMaj scaled = new DMatrixRMaj(n, n);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        if (scale[i] > 0 && scale[j] > 0) scaled.set(i, j, matrix.get(i, j) / scale[i] / scale[j]);
      }
    }
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(n, true, true);
    if (!eigen.decompose(scaled)) throw new ArithmeticException("no eigenvectors for a matrix");
    int[] kept =
        IntStream.range(0, n).filter(k -> eigen.getEigenvalue(k).real > ROUNDING * n).toArray();
    SimpleMatrix factor = new SimpleMatrix(n, kept.length);
    SimpleMatrix leftInverse = new SimpleMatrix(kept.length, n);
    for (int k = 0; k < kept.length; k++) {
      double root = Math.sqrt(eigen.getEigenvalue(kept[k]).real);
      DMatrixRMaj direction = eigen.getEigenVector(kept[k]);
      for (int i = 0; i < n; i++) {
        if (!(scale[i] > 0)) continue;
        factor.set(i, k, direction.get(i) * scale[i] * root);
        leftInverse.set(k, i, direction.get(i) / scale[i] / root);
      }
    }
    return new Semidefinite(factor, leftInverse);
  }

  /** The number of directions in which the matrix is 0. */
  public int nullity() {
    return factor.getNumRows() - factor.getNumCols();
  }

  /** The logarithm of the product of the eigenvalues that are not 0. */
  public double logPseudoDeterminant() {
    if (factor.getNumCols() == 0) return 0;
    QRDecomposition<DMatrixRMaj> qr = DecompositionFactory_DDRM.qr();
    if (!qr.decompose(factor.getDDRM().copy()))
      throw new ArithmeticException("a factor is singular");
    return 2 * MultivariateNormal.logVolume(qr.getR(null, true));
  }
}
