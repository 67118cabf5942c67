package dev.formiga.control.solve.parametric;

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
   * Adds weight·v·vᵀ to the metric and force·v to the gradient, from parameter {@code first} on.
   */
  void add(int first, double[] v, double slope, double weight) {
    for (int j = 0; j < v.length; j++) {
      gradient[first + j] += slope * v[j];
      double scaled = weight * v[j];
      double[] row = metric[first + j];
      for (int k = 0; k <= j; k++) row[first + k] += scaled * v[k];
    }
  }

  void add(CostGradient other) {
    value += other.value;
    for (int j = 0; j < gradient.length; j++) {
      gradient[j] += other.gradient[j];
      for (int k = 0; k <= j; k++) metric[j][k] += other.metric[j][k];
    }
  }
}
