package dev.formiga.control.geometry;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The distributions r_θ ∝ base·exp(θ·φ). */
public final class ExponentialFamily {
  private static final int MAX_STEPS = 500;

  /** Moments are matched once they are this near, as a share of each feature's spread. */
  private static final double TOLERANCE = 1e-12;

  /** The most that a first try may change a log weight. */
  private static final double MAX_CHANGE = 10;

  /** Below this squared norm, rounding hides the gain from a step. */
  private static final double NEAR = 1e-12;

  private final double[] logBase;
  private final double[][] features;

  /** The family with {@code features[k][i]} as φ_k at outcome i. */
  public ExponentialFamily(double[] base, double[][] features) {
    logBase = Simplex.logs(Simplex.require(base));
    if (features.length == 0) throw new IllegalArgumentException("a family needs a feature");
    for (double[] feature : features) {
      Simplex.requireLength(feature, base.length);
      if (!Vectors.isFinite(feature)) throw new IllegalArgumentException("a feature is not finite");
    }
    this.features = Vectors.copyOf(features);
  }

  /** r_θ. */
  public double[] point(double[] theta) {
    double[] r = logWeights(theta);
    LogWeights.normalize(r, r);
    return r;
  }

  /** E_p[φ]. */
  public double[] moments(double[] p) {
    Simplex.requireLength(Simplex.require(p), logBase.length);
    return Arrays.stream(features).mapToDouble(feature -> Vectors.dot(feature, p)).toArray();
  }

  /** The Fisher metric at θ, which is the covariance of φ under r_θ. */
  public double[][] fisherMetric(double[] theta) {
    double[] r = point(theta);
    double[][] centred = centred(r);
    double[][] metric = new double[features.length][features.length];
    for (int j = 0; j < metric.length; j++) {
      for (int k = 0; k <= j; k++) {
        for (int i = 0; i < r.length; i++) metric[j][k] += r[i] * centred[j][i] * centred[k][i];
        metric[k][j] = metric[j][k];
      }
    }
    return metric;
  }

  /**
   * The θ that minimises D(p ‖ r_θ), at which r_θ has the moments of p. Where no finite θ has them,
   * it is one that comes within rounding.
   *
   * @throws IllegalArgumentException if p has weight where the base has none
   * @throws ArithmeticException if the steps do not converge
   */
  public double[] project(double[] p) {
    Simplex.requireLength(Simplex.require(p), logBase.length);
    double[] theta = new double[features.length];
    if (Double.isInfinite(crossEntropy(p, theta)))
      throw new IllegalArgumentException("p has weight where the base has none");
    double[][] centred = centred(p);
    for (int step = 0; step < MAX_STEPS; step++) {
      double[] r = point(theta);
      double[] gradient =
          Arrays.stream(centred).mapToDouble(feature -> Vectors.dot(feature, r)).toArray();
      if (IntStream.range(0, gradient.length)
          .allMatch(k -> Math.abs(gradient[k]) <= TOLERANCE * largest(centred[k]))) return theta;
      double[] natural = new Metric(fisherMetric(theta)).solve(gradient);
      double norm = Vectors.dot(gradient, natural);

      double before = crossEntropy(p, theta);
      double eta =
          Math.min(
              1,
              Math.max(MAX_CHANGE, largest(tilt(centred, theta)))
                  / largest(tilt(centred, natural)));
      while (eta * norm > NEAR
          && !(crossEntropy(p, moved(theta, natural, eta)) <= before - eta * norm / 4)) eta /= 2;
      theta = moved(theta, natural, eta);
    }
    throw new ArithmeticException("the moments are not matched after " + MAX_STEPS + " steps");
  }

  private static double[] moved(double[] theta, double[] natural, double eta) {
    double[] next = new double[theta.length];
    Arrays.setAll(next, k -> theta[k] - eta * natural[k]);
    return next;
  }

  /** φ − E_p[φ], taken about a likely outcome so that a constant feature gives exactly 0. */
  private double[][] centred(double[] p) {
    int mode = 0;
    for (int i = 0; i < p.length; i++) mode = p[i] > p[mode] ? i : mode;
    double[][] centred = new double[features.length][];
    for (int k = 0; k < centred.length; k++) {
      double origin = features[k][mode];
      double[] shifted = Arrays.stream(features[k]).map(value -> value - origin).toArray();
      double mean = Vectors.dot(shifted, p);
      centred[k] = Arrays.stream(shifted).map(value -> value - mean).toArray();
    }
    return centred;
  }

  /** −E_p[ln r_θ]. */
  private double crossEntropy(double[] p, double[] theta) {
    double[] logs = logWeights(theta);
    double logSum = LogWeights.normalize(logs, new double[logs.length]);
    double sum = 0;
    for (int i = 0; i < p.length; i++) sum += p[i] > 0 ? p[i] * (logSum - logs[i]) : 0;
    return sum;
  }

  private double[] logWeights(double[] theta) {
    Simplex.requireLength(theta, features.length);
    double[] logs = tilt(features, theta);
    Arrays.setAll(logs, i -> logs[i] + logBase[i]);
    return logs;
  }

  private static double largest(double[] values) {
    return Arrays.stream(values).map(Math::abs).max().orElse(0);
  }

  private static double[] tilt(double[][] features, double[] theta) {
    double[] logs = new double[features[0].length];
    for (int k = 0; k < theta.length; k++) {
      for (int i = 0; i < logs.length; i++) logs[i] += theta[k] * features[k][i];
    }
    return logs;
  }
}
