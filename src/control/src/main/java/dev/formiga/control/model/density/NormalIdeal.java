package dev.formiga.control.model.density;

import dev.formiga.control.io.Location;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * A linear plant's ideal, ∝ exp(−½ (x − mean)ᵀ precision (x − mean)). The precision may be
 * singular, and the ideal is then indifferent to some directions. The matrices are shared: do not
 * change them.
 */
public final class NormalIdeal {
  /** A unit vector this near to the weighed directions lies among them. */
  private static final double ROUNDING = 1e-9;

  private final SimpleMatrix mean;
  private final SimpleMatrix precision;
  private final @Nullable SimpleMatrix covariance;
  private final Semidefinite weights;
  private final double logDet;

  private NormalIdeal(
      SimpleMatrix mean, SimpleMatrix precision, @Nullable SimpleMatrix covariance) {
    this.mean = mean;
    this.precision = precision;
    weights = Semidefinite.of(precision);
    this.covariance =
        covariance == null && weights.nullity() == 0 ? inverse(precision) : covariance;
    logDet =
        covariance != null
            ? MultivariateNormal.logDet(covariance)
            : -weights.logPseudoDeterminant();
  }

  /** Checks an ideal in {@code size} dimensions whose covariance is positive definite. */
  public static NormalIdeal ofCovariance(
      double[] mean, double[][] covariance, int size, Location at) {
    MultivariateNormal normal = MultivariateNormal.of(mean, covariance, size, at);
    if (!MatrixFeatures_DDRM.isPositiveDefinite(normal.covariance().getDDRM())) {
      throw at.near("covariance")
          .error(
              at.path() + ".covariance is not positive definite, so the divergence is infinite",
              "Give every direction some variance. To leave a direction free, give a precision that is 0 there");
    }
    return new NormalIdeal(normal.mean(), inverse(normal.covariance()), normal.covariance());
  }

  /** Checks an ideal in {@code size} dimensions whose precision is positive semidefinite. */
  public static NormalIdeal ofPrecision(
      double[] mean, double[][] precision, int size, Location at) {
    SimpleMatrix centre = MultivariateNormal.mean(mean, size, at);
    SimpleMatrix checked =
        MultivariateNormal.semidefinite(
            precision, size, at.near("precision"), "Give no direction a negative weight");
    return new NormalIdeal(centre, checked, null);
  }

  private static SimpleMatrix inverse(SimpleMatrix definite) {
    return MultivariateNormal.symmetric(definite.invert());
  }

  /** The mean, as a column. */
  public SimpleMatrix mean() {
    return mean;
  }

  /** The weight on the distance from the mean, which is the inverse of a covariance. */
  public SimpleMatrix precision() {
    return precision;
  }

  /** The precision's factors. */
  public Semidefinite weights() {
    return weights;
  }

  /** The covariance, unless the ideal is indifferent to some direction. */
  public Optional<SimpleMatrix> covariance() {
    return Optional.ofNullable(covariance);
  }

  /** ln det of the covariance, leaving out the directions in which that is infinite. */
  public double logDet() {
    return logDet;
  }

  /** The log density at a point, without the constant that cancels in a log ratio. */
  public double logUpToConstant(double[] point) {
    DMatrixRMaj weight = precision.getDDRM();
    double[] centre = mean.getDDRM().data;
    double sum = 0;
    for (int i = 0; i < centre.length; i++) {
      double below = 0;
      for (int j = 0; j < i; j++) below += weight.unsafe_get(i, j) * (point[j] - centre[j]);
      double gap = point[i] - centre[i];
      sum += gap * (2 * below + weight.unsafe_get(i, i) * gap);
    }
    return -(sum + logDet) / 2;
  }

  /** Whether it prefers some values of a variable to others. */
  public boolean concerns(int variable) {
    return precision.get(variable, variable) > 0;
  }

  /** A variable's standard deviation, which is +∞ if it can grow without bound at no cost. */
  public double std(int variable) {
    if (covariance != null) return Math.sqrt(covariance.get(variable, variable));
    if (!concerns(variable)) return Double.POSITIVE_INFINITY;
    SimpleMatrix coordinates = weights.leftInverse().getColumn(variable);
    boolean bounded = weights.factor().getRow(variable).dot(coordinates) > 1 - ROUNDING;
    return bounded ? coordinates.normF() : Double.POSITIVE_INFINITY;
  }
}
