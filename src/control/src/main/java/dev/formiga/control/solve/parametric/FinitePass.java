package dev.formiga.control.solve.parametric;

import dev.formiga.control.geometry.Simplex;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;
import java.util.List;

/**
 * Forward for the marginals μ_t, then backward for θ_t and V_t. μ_t depends only on earlier steps
 * and V_{t+1} only on later ones, so what a step gains in its {@link StepLoss}, the whole cost
 * gains.
 */
final class FinitePass implements Pass {
  /** The weight shared by all states, so that θ stays sensible where the plant is not expected. */
  private static final double FLOOR = 1e-8;

  /** A flow this small changes no weight. */
  private static final double NEGLIGIBLE = 1e-16;

  /** The recursion for the free law. */
  private final Coupling free;

  private final FiniteMdp mdp;
  private final ParametricPolicy policy;
  private final TiltedIdeal.Source tiltedIdeals;

  private final StepLoss stepLoss;
  private final NaturalStep[] steps;
  private final double[][] weights;
  private final double[] terminal;
  private double freeCost;

  /** A pass over the horizon, which ends in the cost V_T = {@code terminal}. */
  FinitePass(
      Coupling free,
      ParametricPolicy policy,
      TiltedIdeal.Source tiltedIdeals,
      BaseMeasure base,
      double[] terminal) {
    this.free = free;
    mdp = free.mdp();
    this.policy = policy;
    this.tiltedIdeals = tiltedIdeals;
    this.terminal = terminal;
    stepLoss = new StepLoss(mdp, policy, base);
    PerStep<double[][]> dampingMetric =
        new PerStep<>(policy.table().changesWithTime(), stepLoss::dampingMetric);
    steps = new NaturalStep[mdp.scenario().schedule().steps()];
    Arrays.setAll(steps, t -> new NaturalStep(policy, dampingMetric.at(t)));
    weights = new double[steps.length][mdp.states()];
  }

  @Override
  public List<double[][]> starts() {
    return List.of(fitUniformly(), fitToFreeLaw());
  }

  /** The backward recursion within the family, with all states weighing the same. */
  private double[][] fitUniformly() {
    double[][] thetas = new double[steps.length][];
    double[] value = terminal.clone();
    double[] even = Simplex.uniform(value.length);
    for (int t = steps.length - 1; t >= 0; t--) {
      boolean last = t == steps.length - 1;
      if (!last) steps[t].follow(steps[t + 1]);
      thetas[t] =
          stepLoss.fit(
              t, last ? policy.start() : thetas[t + 1], even, tiltedIdeals.at(t, value), steps[t]);
      System.arraycopy(stepLoss.value, 0, value, 0, value.length);
    }
    return thetas;
  }

  /** Fits each step to the free law, where the steps before it take the plant. */
  private double[][] fitToFreeLaw() {
    // The weights are not needed yet, so their arrays hold the free law's V_{t+1}.
    double[][] ahead = weights;
    ahead[steps.length - 1] = terminal.clone();
    for (int t = steps.length - 1; t > 0; t--) free.backup(t, ahead[t], ahead[t - 1], LawSink.NONE);
    free.backup(0, ahead[0], stepLoss.value, LawSink.NONE);
    freeCost = FiniteHorizonSolver.expectAtStart(mdp, stepLoss.value);
    double[][] thetas = new double[steps.length][];
    double[] marginal = mdp.initial().clone();

    for (int t = 0; t < steps.length; t++) {
      if (t > 0) steps[t].follow(steps[t - 1]);
      thetas[t] =
          stepLoss.fit(
              t,
              t > 0 ? thetas[t - 1] : policy.start(),
              marginal,
              tiltedIdeals.at(t, ahead[t]),
              steps[t]);
      advance(t, thetas[t], marginal);
    }
    return thetas;
  }

  /** The cost of the free law, which {@link #starts} has found for a first guess. */
  double freeCost() {
    return freeCost;
  }

  @Override
  public double improve(double[][] thetas) {
    computeWeights(thetas);
    double[] value = terminal.clone();
    for (int t = steps.length - 1; t >= 0; t--) {
      int step = t;
      TiltedIdeal tilted = tiltedIdeals.at(t, value);
      CostGradient derivatives = stepLoss.derivatives(t, thetas[t], weights[t], tilted);
      thetas[t] =
          steps[t].from(
              thetas[t], derivatives, next -> stepLoss.cost(step, next, weights[step], tilted));
      System.arraycopy(stepLoss.value, 0, value, 0, value.length);
    }
    return FiniteHorizonSolver.expectAtStart(mdp, value);
  }

  private void computeWeights(double[][] thetas) {
    double[] marginal = mdp.initial().clone();
    for (int t = 0; t < steps.length; t++) {
      for (int x = 0; x < marginal.length; x++)
        weights[t][x] = Math.max(0, marginal[x]) + FLOOR / marginal.length;
      advance(t, thetas[t], marginal);
    }
  }

  private void advance(int t, double[] theta, double[] marginal) {
    if (t + 1 < steps.length)
      free.kernel(t)
          .pushForward(
              free.meanActionDistribution(stepLoss.flow(t, theta, marginal, NEGLIGIBLE)), marginal);
  }
}
