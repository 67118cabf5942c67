package dev.formiga.control.solve.parametric;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * Natural-gradient steps θ − (G + λ·G₀)⁻¹∇L that never raise the cost. The Fisher metric G sees
 * only the likely states and actions, and so would allow large changes elsewhere. G₀ is the metric
 * of a law that sees them all, and the damping λ falls while steps gain what G predicts, and rises
 * when they do not.
 */
final class NaturalStep {
  private static final double MIN_DAMPING = 1e-12;

  /** A predicted gain this small, relative to the cost, is lost in rounding. */
  private static final double ROUNDING = 1e-14;

  private final ParametricPolicy policy;
  private final double[][] dampingMetric;
  private double damping = 1e-3;

  NaturalStep(ParametricPolicy policy, double[][] dampingMetric) {
    this.policy = policy;
    this.dampingMetric = dampingMetric;
  }

  /** Starts from the damping that another step has found. */
  void follow(NaturalStep other) {
    damping = other.damping;
  }

  /** A better θ, or the same one if there is none. The cost's last call is at the θ returned. */
  double[] from(double[] theta, CostGradient derivatives, ToDoubleFunction<double[]> cost) {
    boolean tried = false;
    for (double lambda = damping; lambda < 1e30; lambda *= 8) {
      double[] next = propose(theta, derivatives, lambda);
      double predicted = predictedGain(theta, next, derivatives);
      if (Math.abs(predicted) <= ROUNDING * Math.abs(derivatives.value)) break;
      tried = true;
      double gain = derivatives.value - cost.applyAsDouble(next);
      if (!(gain > 0)) continue;
      damping =
          Math.max(
              MIN_DAMPING,
              lambda * (gain > 0.6 * predicted ? 0.2 : gain < 0.25 * predicted ? 3 : 1));
      return next;
    }
    if (tried) {
      var unused = cost.applyAsDouble(theta);
    }
    damping = Math.max(MIN_DAMPING, damping / 100);
    return theta;
  }

  /** Which parameters press against their least values, and so are held there. */
  static boolean[] held(ParametricPolicy policy, double[] theta, CostGradient derivatives) {
    boolean[] held = new boolean[theta.length];
    for (int j = 0; j < theta.length; j++)
      held[j] = theta[j] <= policy.lowerBound(j) && derivatives.gradient[j] > 0;
    return held;
  }

  private double[] propose(double[] theta, CostGradient derivatives, double lambda) {
    double[] next =
        derivatives
            .dampedMetric(held(policy, theta, derivatives), lambda, dampingMetric)
            .solve(derivatives.gradient);
    Arrays.setAll(next, j -> Math.max(policy.lowerBound(j), theta[j] - next[j]));
    return next;
  }

  /** −∇L·d − dᵀG d/2. */
  private static double predictedGain(double[] theta, double[] next, CostGradient derivatives) {
    double gain = 0;
    for (int j = 0; j < theta.length; j++) {
      double force = derivatives.gradient[j] + derivatives.metric[j][j] * (next[j] - theta[j]) / 2;
      for (int k = 0; k < j; k++) force += derivatives.metric[j][k] * (next[k] - theta[k]);
      gain -= force * (next[j] - theta[j]);
    }
    return gain;
  }
}
