package dev.formiga.control.fit;

import dev.formiga.control.model.density.NormalDensity;
import org.jspecify.annotations.Nullable;

/**
 * The log-likelihood at a point of the {@link SearchSpace}, with its gradient and Fisher's
 * information there. It is summed over a filter's innovations e with variances S.
 */
final class Score implements GaussianFilter.Listener {
  final double[] point;
  final double[] gradient;
  final double[][] information;

  /** The log-likelihood at the point, which is −∞ where the model is undefined. */
  double logLikelihood;

  /** What was undefined and where, or null. */
  @Nullable String failure;

  Score(double[] point) {
    this.point = point.clone();
    gradient = new double[point.length];
    information = new double[point.length][point.length];
  }

  /** The information of one reading is ∇e ∇eᵀ/S + ∇S ∇Sᵀ/(2S²). */
  @Override
  public void predicted(int t, int sensor, double[] mean, double[] variance, double error) {
    double precision = 1 / variance[0];
    logLikelihood += NormalDensity.log(error, variance[0]);
    double byMean = error * precision;
    double byVariance = (byMean * byMean - precision) / 2;
    for (int k = 0; k < gradient.length; k++) {
      gradient[k] += byMean * mean[k + 1] + byVariance * variance[k + 1];
      double first = mean[k + 1] * precision;
      double second = variance[k + 1] * precision * precision / 2;
      double[] row = information[k];
      for (int j = 0; j <= k; j++) row[j] += first * mean[j + 1] + second * variance[j + 1];
    }
  }

  @Override
  public boolean wantsGaps() {
    return false;
  }

  /** Turns derivatives by the constants into those by their coordinates, after the last reading. */
  void finish(double[] slopes) {
    double sum = logLikelihood;
    for (int k = 0; k < gradient.length; k++) {
      gradient[k] *= slopes[k];
      for (int j = 0; j <= k; j++) {
        information[k][j] *= slopes[k] * slopes[j];
        information[j][k] = information[k][j];
      }
      sum += gradient[k] + information[k][k];
    }
    if (failure == null && !Double.isFinite(sum)) failure = "the likelihood overflows";
    if (failure != null) logLikelihood = Double.NEGATIVE_INFINITY;
  }

  boolean isDefined() {
    return failure == null;
  }

  /** The squared distance to another point, in standard errors. */
  double squaredDistance(double[] other) {
    double sum = 0;
    for (int k = 0; k < point.length; k++) {
      for (int j = 0; j < point.length; j++)
        sum += (other[k] - point[k]) * information[k][j] * (other[j] - point[j]);
    }
    return sum;
  }
}
