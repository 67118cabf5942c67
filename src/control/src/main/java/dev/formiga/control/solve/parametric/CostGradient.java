package dev.formiga.control.solve.parametric;

import dev.formiga.control.geometry.Metric;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/** A cost at some θ, with its gradient and the lower triangle of the Fisher metric there. */
final class CostGradient {
  final double[] gradient;
  final double[][] metric;
  double value;

  CostGradient(int parameters) {
    gradient = new double[parameters];
    metric = new double[parameters][];
    Arrays.setAll(metric, j -> new double[j + 1]);
  }

  /**
   * For each of n items, with v taken from the columns, adds slope·v to the gradient and
   * weight·v·vᵀ to the metric, from parameter {@code first} on.
   */
  void add(
      int first, double[][] columns, double[] slopes, double[] weights, double[] scratch, int n) {
    for (int j = 0; j < columns.length; j++)
      gradient[first + j] += Vectors.dot(slopes, columns[j], n);
    addToMetric(first, columns, weights, scratch, n);
  }

  /**
   * Adds only the weight·v·vᵀ of {@link #add(int, double[][], double[], double[], double[], int)}.
   */
  void addToMetric(int first, double[][] columns, double[] weights, double[] scratch, int n) {
    for (int j = 0; j < columns.length; j++) {
      Columns.multiply(weights, columns[j], scratch, n);
      for (int k = 0; k <= j; k++)
        metric[first + j][first + k] += Vectors.dot(scratch, columns[k], n);
    }
  }

  /** G + λ·G₀, in which a parameter that is held changes nothing. */
  Metric dampedMetric(boolean[] held, double lambda, double[][] dampingMetric) {
    double[][] damped = new double[held.length][];
    for (int j = 0; j < held.length; j++) {
      damped[j] = new double[j + 1];
      for (int k = 0; k <= j; k++)
        damped[j][k] = held[j] || held[k] ? 0 : metric[j][k] + lambda * dampingMetric[j][k];
    }
    return new Metric(damped);
  }

  void add(CostGradient other) {
    value += other.value;
    for (int j = 0; j < gradient.length; j++) {
      gradient[j] += other.gradient[j];
      for (int k = 0; k <= j; k++) metric[j][k] += other.metric[j][k];
    }
  }
}
