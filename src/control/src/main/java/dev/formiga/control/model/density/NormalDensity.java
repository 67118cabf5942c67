package dev.formiga.control.model.density;

import java.util.function.ToDoubleBiFunction;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * The logarithm of the normal density, which filters and costs share. The static methods are for
 * one variable. An instance is for a vector with covariance L Lᵀ, and serves one thread.
 */
public final class NormalDensity {
  /** ln √(2π). */
  public static final double LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

  private final DMatrixRMaj lower;
  private final double[] mean;
  private final double[] error;
  private double logVolume;

  /** A density with this mean, which it does not copy, and this covariance. */
  public NormalDensity(double[] mean, SimpleMatrix covariance) {
    this.mean = mean;
    lower = MultivariateNormal.root(covariance).getDDRM();
    error = new double[mean.length];
    logVolume = MultivariateNormal.logVolume(lower);
  }

  /** The mean, which the caller may overwrite. */
  public double[] mean() {
    return mean;
  }

  /** Replaces L by the lower triangle that a function of the row and the column gives. */
  public void setFactor(ToDoubleBiFunction<Integer, Integer> entries) {
    for (int i = 0; i < mean.length; i++) {
      for (int k = 0; k <= i; k++) lower.set(i, k, entries.applyAsDouble(i, k));
    }
    logVolume = MultivariateNormal.logVolume(lower);
  }

  /** Whether some direction has no spread, so that there is no density. */
  public boolean isSingular() {
    return !(logVolume > Double.NEGATIVE_INFINITY);
  }

  /** −½|L⁻¹(x − mean)|² − Σ ln Lᵢᵢ. This leaves out the constant that cancels in a log ratio. */
  public double logUpToConstant(double[] point) {
    for (int i = 0; i < error.length; i++) error[i] = point[i] - mean[i];
    TriangularSolver_DDRM.solveL(lower.data, error, error.length);
    double squares = 0;
    for (double z : error) squares += z * z;
    return -squares / 2 - logVolume;
  }

  /** ln N(error; 0, variance). */
  public static double log(double error, double variance) {
    return -(error * error / (2 * variance) + Math.log(variance) / 2 + LOG_ROOT_TWO_PI);
  }

  /** Adds logPeak − z²/2 to each of n items, where z = scale·error. */
  public static void addLogs(double[] errors, double scale, double logPeak, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      double z = scale * errors[i];
      out[i] += logPeak - 0.5 * z * z;
    }
  }
}
