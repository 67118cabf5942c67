package dev.formiga.control.model.density;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.io.Location;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.CholeskyDecomposition_F64;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import org.ejml.simple.SimpleMatrix;

/**
 * A normal distribution over vectors.
 *
 * @param mean a column
 * @param covariance symmetric, with no negative eigenvalue
 */
public record MultivariateNormal(SimpleMatrix mean, SimpleMatrix covariance) {
  /** Checks the mean and the covariance of a normal in {@code size} dimensions. */
  public static MultivariateNormal of(double[] mean, double[][] covariance, int size, Location at) {
    return new MultivariateNormal(
        mean(mean, size, at), covariance(covariance, size, at.near("covariance")));
  }

  /** Checks a mean, and returns it as a column. */
  static SimpleMatrix mean(double[] mean, int size, Location at) {
    Checks.count(at.near("mean"), mean.length, size);
    for (double value : mean) Checks.finite(at.near("mean"), value);
    return new SimpleMatrix(mean);
  }

  /** All the weight at the origin. */
  public static MultivariateNormal origin(int size) {
    return new MultivariateNormal(new SimpleMatrix(size, 1), new SimpleMatrix(size, size));
  }

  /** Checks a covariance, which may be singular. */
  public static SimpleMatrix covariance(double[][] rows, int size, Location at) {
    return semidefinite(
        rows, size, at, "Give a covariance, in which no direction has a negative variance");
  }

  /** Checks that a matrix is symmetric, and refuses a negative eigenvalue with the given fix. */
  static SimpleMatrix semidefinite(double[][] rows, int size, Location at, String fix) {
    SimpleMatrix given = new SimpleMatrix(Checks.shape(at, rows, size, size));
    double scale = given.elementMaxAbs();
    if (given.minus(given.transpose()).elementMaxAbs() > 1e-8 * scale) {
      throw at.error(at.path() + " is not symmetric", "Make each entry equal its mirror image");
    }
    SimpleMatrix symmetric = symmetric(given);
    SimpleMatrix padded = symmetric.plus(SimpleMatrix.identity(size).scale(1e-12 * scale));
    if (scale > 0 && !MatrixFeatures_DDRM.isPositiveDefinite(padded.getDDRM())) {
      throw at.error(at.path() + " is not positive semidefinite", fix);
    }
    return symmetric;
  }

  /** Refuses a covariance that has no inverse, and returns it otherwise. */
  public static SimpleMatrix requireDefinite(SimpleMatrix covariance, Location at) {
    if (MatrixFeatures_DDRM.isPositiveDefinite(covariance.getDDRM())) return covariance;
    throw at.error(
        at.path() + " is not positive definite, so the divergence is infinite",
        "Give every direction some variance");
  }

  /** An F with F Fᵀ = covariance: the lower Cholesky factor, or V √Λ if there is none. */
  public static SimpleMatrix root(SimpleMatrix covariance) {
    int size = covariance.getNumRows();
    CholeskyDecomposition_F64<DMatrixRMaj> cholesky = DecompositionFactory_DDRM.chol(size, true);
    if (cholesky.decompose(covariance.getDDRM().copy()))
      return SimpleMatrix.wrap(cholesky.getT(new DMatrixRMaj(size, size)));
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, true, true);
    if (!eigen.decompose(covariance.getDDRM().copy()))
      throw new ArithmeticException("no eigenvectors for a covariance");
    SimpleMatrix root = new SimpleMatrix(size, size);
    for (int i = 0; i < size; i++) {
      double spread = Math.sqrt(Math.max(0, eigen.getEigenvalue(i).real));
      root.insertIntoThis(0, i, SimpleMatrix.wrap(eigen.getEigenVector(i)).scale(spread));
    }
    return root;
  }

  /** ln det of a covariance. */
  public static double logDet(SimpleMatrix covariance) {
    return 2 * logVolume(root(covariance).getDDRM());
  }

  /** ln |det L| for a triangular L, which is half the ln det of L Lᵀ. */
  public static double logVolume(DMatrixRMaj root) {
    double sum = 0;
    for (int i = 0; i < root.numRows; i++) sum += Math.log(Math.abs(root.get(i, i)));
    return sum;
  }

  /** (M + Mᵀ)/2. */
  public static SimpleMatrix symmetric(SimpleMatrix matrix) {
    return matrix.plus(matrix.transpose()).scale(0.5);
  }

  /** A variable's standard deviation. */
  public double std(int variable) {
    return Math.sqrt(Math.max(0, covariance.get(variable, variable)));
  }

  /** Draws points from this distribution. */
  public InitialStateSampler sampler() {
    DMatrixRMaj root = root(covariance).getDDRM();
    return (points, noise) -> {
      for (int v = 0; v < root.numRows; v++) Arrays.fill(points.state[v], mean.get(v));
      addNoise(root, new double[points.count()], points.state, points.count(), noise);
    };
  }

  /** Adds F·e to n items, where F is a {@link #root} and e is a fresh standard normal vector. */
  public static void addNoise(
      DMatrixRMaj root, double[] scratch, double[][] out, int n, Noise noise) {
    for (int j = 0; j < root.numCols; j++) {
      noise.normals(scratch, n);
      Columns.addColumnProduct(root, j, scratch, out, n);
    }
  }
}
