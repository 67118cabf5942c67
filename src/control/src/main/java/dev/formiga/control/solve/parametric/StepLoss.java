package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** One step's cost as a function of its parameters: L(θ) = Σ_x μ(x)·w·D(c_θ(·|x) ‖ c̃(·|x)). */
final class StepLoss {
  /** The most pieces of a sum. They depend on the sizes alone, so any number of threads agree. */
  private static final int MAX_PIECES = 64;

  private static final int PAIRS_A_PIECE = 1024;

  private static final int FIRST_STEPS = 50;
  private static final double FIRST_TOLERANCE = 1e-4;

  /** The share of a first fit's weight that goes to all states alike. */
  private static final double EVERYWHERE = 0.1;

  /** After a measurement, c_θ as [u][x]; zeros at a state with no safe action. */
  final double[][] law;

  /** After a measurement, w·D(c_θ ‖ c̃) at each state; +∞ at one with no safe action. */
  final double[] value;

  private final ParametricPolicy policy;
  private final BaseMeasure base;
  private final double effort;
  private final int piece;

  StepLoss(FiniteMdp mdp, ParametricPolicy policy, BaseMeasure base) {
    this.policy = policy;
    this.base = base;
    effort = mdp.scenario().effort();
    law = new double[mdp.actions()][mdp.states()];
    value = new double[mdp.states()];
    piece = 1 + Math.max(PAIRS_A_PIECE / mdp.actions(), mdp.states() / MAX_PIECES);
  }

  /** L(θ). */
  double cost(int t, double[] theta, double[] weights, double[][] logTilted) {
    return measure(x -> base.row(t, x), theta, weights, logTilted, false).value;
  }

  /**
   * L(θ), its gradient, and w times the Fisher metric, which is its Hessian where the fit is exact.
   */
  CostGradient derivatives(int t, double[] theta, double[] weights, double[][] logTilted) {
    return measure(x -> base.row(t, x), theta, weights, logTilted, true);
  }

  /** A rough first fit, mostly where the marginal lies, from a guess if that is any good. */
  double[] fit(int t, double[] guess, double[] marginal, double[][] logTilted, NaturalStep step) {
    double[] weights =
        Arrays.stream(marginal)
            .map(share -> (1 - EVERYWHERE) * Math.max(0, share) + EVERYWHERE / marginal.length)
            .toArray();
    ToDoubleFunction<double[]> cost = theta -> cost(t, theta, weights, logTilted);
    double[] theta =
        cost.applyAsDouble(guess) <= cost.applyAsDouble(policy.start()) ? guess : policy.start();
    double before = Double.POSITIVE_INFINITY;
    for (int i = 0; i < FIRST_STEPS; i++) {
      CostGradient derivatives = derivatives(t, theta, weights, logTilted);
      if (before - derivatives.value <= FIRST_TOLERANCE * effort) break;
      before = derivatives.value;
      theta = step.from(theta, derivatives, cost);
    }
    return theta;
  }

  /** The metric of a law that is spread over all states and actions, so it never degenerates. */
  double[][] dampingMetric() {
    double[] flat = new double[law.length];
    double[] weights = new double[value.length];
    Arrays.fill(weights, 1.0 / weights.length);
    return measure(x -> flat, policy.start(), weights, new double[law.length][value.length], true)
        .metric;
  }

  /** Sets {@link #law} to μ(x)·c_θ(u|x), leaving out what is below {@code least}. */
  double[][] flow(int t, double[] theta, double[] marginal, double least) {
    Parallel.ranges(
        value.length,
        piece,
        (from, to) -> {
          ParametricPolicy.StateLaw stateLaw = policy.at(theta);
          double[] probabilities = new double[law.length];
          double[] logs = new double[law.length];
          for (int x = from; x < to; x++) {
            if (marginal[x] > least) stateLaw.law(x, base.row(t, x), probabilities, logs);
            for (int u = 0; u < law.length; u++)
              law[u][x] =
                  marginal[x] * probabilities[u] > least ? marginal[x] * probabilities[u] : 0;
          }
        });
    return law;
  }

  private CostGradient measure(
      IntFunction<double[]> logBase,
      double[] theta,
      double[] weights,
      double[][] logTilted,
      boolean withDerivatives) {
    CostGradient[] parts = new CostGradient[(value.length + piece - 1) / piece];
    Parallel.ranges(
        value.length,
        piece,
        (from, to) -> {
          CostGradient part = new CostGradient(withDerivatives ? theta.length : 0);
          ParametricPolicy.StateLaw stateLaw = policy.at(theta);
          double[] probabilities = new double[law.length];
          double[] excess = new double[law.length];
          for (int x = from; x < to; x++) {
            double[] row = logBase.apply(x);
            if (!allowsAny(row)) {
              value[x] = Double.POSITIVE_INFINITY;
              for (double[] column : law) column[x] = 0;
              continue;
            }
            stateLaw.law(x, row, probabilities, excess);
            value[x] = effort * divergence(x, probabilities, excess, logTilted);
            part.value += weights[x] * value[x];
            if (withDerivatives && weights[x] > 0)
              stateLaw.add(effort * weights[x], probabilities, excess, part);
          }
          parts[from / piece] = part;
        });
    for (int i = 1; i < parts.length; i++) parts[0].add(parts[i]);
    return parts[0];
  }

  /** Notes the law, turns ln c into ln(c/c̃) − D, and returns D. */
  private double divergence(int x, double[] probabilities, double[] logs, double[][] logTilted) {
    double sum = 0;
    for (int u = 0; u < probabilities.length; u++) {
      law[u][x] = probabilities[u];
      logs[u] = probabilities[u] == 0 && !Double.isNaN(logs[u]) ? 0 : logs[u] - logTilted[u][x];
      sum += probabilities[u] * logs[u];
    }
    for (int u = 0; u < probabilities.length; u++) logs[u] -= sum;
    return sum;
  }

  private static boolean allowsAny(double[] logBase) {
    for (double log : logBase) {
      if (log > Double.NEGATIVE_INFINITY) return true;
    }
    return false;
  }
}
