package dev.formiga.control.solve.parametric;

import dev.formiga.control.geometry.Metric;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * Natural-gradient steps θ − (G + λ·G_spread)⁻¹∇L that never raise the cost. G alone sees only the
 * likely states and actions, and so allows wild changes elsewhere; λ falls while steps gain what G
 * predicts, and rises when they do not.
 */
final class NaturalStep {
  private static final double LEAST_DAMPING = 1e-12;

  /** A predicted gain this small, relative to the cost, is lost in rounding. */
  private static final double ROUNDING = 1e-14;

  private final ParametricPolicy shape;
  private final double[][] spread;
  private double damping = 1e-3;

  NaturalStep(ParametricPolicy shape, double[][] spread) {
    this.shape = shape;
    this.spread = spread;
  }

  /** Starts from the damping that another step has found. */
  void follow(NaturalStep other) {
    damping = other.damping;
  }

  /** A better θ, or the same one if there is none. The cost's last call is at the θ returned. */
  double[] from(double[] theta, CostGradient slope, ToDoubleFunction<double[]> cost) {
    boolean tried = false;
    for (double lambda = damping; lambda < 1e30; lambda *= 8) {
      double[] next = propose(theta, slope, lambda);
      double predicted = predictedGain(theta, next, slope);
      if (Math.abs(predicted) <= ROUNDING * Math.abs(slope.value)) break;
      tried = true;
      double gain = slope.value - cost.applyAsDouble(next);
      if (!(gain > 0)) continue;
      damping =
          Math.max(
              LEAST_DAMPING,
              lambda * (gain > 0.6 * predicted ? 0.2 : gain < 0.25 * predicted ? 3 : 1));
      return next;
    }
    if (tried) {
      var unused = cost.applyAsDouble(theta);
    }
    damping = Math.max(LEAST_DAMPING, damping / 100);
    return theta;
  }

  /** A parameter that presses against its least value is held there. */
  private double[] propose(double[] theta, CostGradient slope, double lambda) {
    boolean[] held = new boolean[theta.length];
    double[][] metric = new double[theta.length][];
    for (int j = 0; j < theta.length; j++) {
      held[j] = theta[j] <= shape.lowest(j) && slope.gradient[j] > 0;
      metric[j] = new double[j + 1];
      for (int k = 0; k <= j; k++)
        metric[j][k] = held[j] || held[k] ? 0 : slope.metric[j][k] + lambda * spread[j][k];
    }
    double[] next = new Metric(metric).solve(slope.gradient);
    Arrays.setAll(next, j -> Math.max(shape.lowest(j), theta[j] - next[j]));
    return next;
  }

  /** −∇L·d − dᵀG d/2. */
  private static double predictedGain(double[] theta, double[] next, CostGradient slope) {
    double gain = 0;
    for (int j = 0; j < theta.length; j++) {
      double force = slope.gradient[j] + slope.metric[j][j] * (next[j] - theta[j]) / 2;
      for (int k = 0; k < j; k++) force += slope.metric[j][k] * (next[k] - theta[k]);
      gain -= force * (next[j] - theta[j]);
    }
    return gain;
  }
}
