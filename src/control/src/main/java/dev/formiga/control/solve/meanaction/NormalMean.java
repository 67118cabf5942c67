package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.ProductSpace;
import java.util.Arrays;
import java.util.List;
import org.ejml.simple.SimpleMatrix;

/**
 * The mean of many agents, as Normal(E z, Cov z / N): Gauss-Hermite quadrature of q interpolated on
 * a grid. It is exact for a quadratic q, and otherwise off by a term in 1/N².
 */
final class NormalMean extends TiltedMean {
  static final int MAX_VARIABLES = 3;

  /** The grid's steps for each variable, by the number of variables. */
  private static final int[] STEPS = {0, 1024, 48, 16};

  /** The five-point rule for a standard normal. */
  private static final double[] NODES = {
    -Math.sqrt(5 + Math.sqrt(10)),
    -Math.sqrt(5 - Math.sqrt(10)),
    0,
    Math.sqrt(5 - Math.sqrt(10)),
    Math.sqrt(5 + Math.sqrt(10))
  };

  private static final double[] WEIGHTS =
      Arrays.stream(NODES).map(z -> 4.8 / Math.pow(z * z * z * z - 6 * z * z + 3, 2)).toArray();

  private final int[] steps;
  private final List<double[]> points;

  NormalMean(int agents, ProductSpace actions) {
    super(agents, actions);
    steps = axes.stream().mapToInt(axis -> axis.size() == 1 ? 0 : STEPS[axes.size()]).toArray();
    points = grid(steps);
  }

  @Override
  public List<double[]> points() {
    return points;
  }

  @Override
  double unanimous(double[] q, int action) {
    Row rule = new Row();
    interpolate(scaled[action], 0, 0, 1, rule);
    double cost = rule.dot(q);
    return Double.isFinite(cost) ? cost : Double.POSITIVE_INFINITY;
  }

  @Override
  boolean isAlwaysFinite(double[] q, double[] logIdeal) {
    return Vectors.isFinite(q);
  }

  @Override
  public double expect(double[] q, double[] law) {
    return quadrature(law).dot(q);
  }

  @Override
  Expected expected(double[] q, double[] logIdeal) {
    return (lambda, logNormalizer, law) -> expect(q, law);
  }

  @Override
  public void addWeights(double[] law, double[] weights) {
    Row rule = quadrature(law);
    for (int i = 0; i < rule.size(); i++) weights[rule.index(i)] += rule.value(i);
  }

  /** The weights on the grid's points that give an expectation under a law. */
  private Row quadrature(double[] law) {
    int n = steps.length;
    double[] mean = new double[n];
    for (int u = 0; u < law.length; u++) {
      for (int d = 0; d < n; d++) mean[d] += law[u] * scaled[u][d];
    }
    double[][] covariance = new double[n][n];
    for (int u = 0; u < law.length; u++) {
      for (int k = 0; k < n * n; k++) {
        covariance[k / n][k % n] +=
            law[u] * (scaled[u][k / n] - mean[k / n]) * (scaled[u][k % n] - mean[k % n]) / agents;
      }
    }
    SimpleMatrix root = MultivariateNormal.root(new SimpleMatrix(covariance));
    Row rule = new Row();
    for (int node = 0; node < Math.pow(NODES.length, n); node++) {
      double[] at = mean.clone();
      double weight = 1;
      for (int k = 0, rest = node; k < n; k++, rest /= NODES.length) {
        weight *= WEIGHTS[rest % NODES.length];
        for (int d = 0; d < n; d++) at[d] += root.get(d, k) * NODES[rest % NODES.length];
      }
      interpolate(at, 0, 0, weight, rule);
    }
    return rule;
  }

  /** No mean lies outside the actions' range, so a node that does is moved to its end. */
  private void interpolate(double[] at, int d, int index, double weight, Row rule) {
    if (d == steps.length) {
      rule.add(index, weight);
    } else if (steps[d] == 0) {
      interpolate(at, d + 1, index, weight, rule);
    } else {
      double position = Math.max(0, Math.min(1, at[d])) * steps[d];
      int first = Cubic.first(position, steps[d]);
      for (int k = 0; k < 4; k++) {
        interpolate(
            at,
            d + 1,
            index * (steps[d] + 1) + first + k,
            weight * Cubic.weight(k, position - first),
            rule);
      }
    }
  }
}
