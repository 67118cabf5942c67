package dev.formiga.control.family;

import dev.formiga.control.geometry.Simplex;
import dev.formiga.control.synthesis.Backward;
import dev.formiga.control.synthesis.Problem;
import java.util.Arrays;

/**
 * Forward for the marginals μ_t, then backward for θ_t and V_t. μ_t depends only on earlier steps
 * and V_{t+1} only on later ones, so what a step gains in its {@link Fit}, the whole cost gains.
 */
final class FinitePass implements Pass {
  /** The weight shared by all states, so that θ stays sensible where the plant is not expected. */
  private static final double FLOOR = 1e-8;

  /** A flow this small changes no weight. */
  private static final double NEGLIGIBLE = 1e-16;

  private static final int FIRST_STEPS = 30;
  private static final double FIRST_TOLERANCE = 1e-4;

  private final Problem problem;
  private final Shape shape;
  private final Target target;
  private final Fit fit;
  private final NaturalStep[] steps;
  private final double[][] weights;

  FinitePass(Problem problem, Shape shape, Target target) {
    this.problem = problem;
    this.shape = shape;
    this.target = target;
    fit = new Fit(problem, shape, target.base());
    double[][] spread = fit.spreadMetric();
    steps = new NaturalStep[problem.scenario().schedule().steps()];
    Arrays.setAll(steps, t -> new NaturalStep(shape, spread));
    weights = new double[steps.length][problem.states()];
  }

  /** Fits every state alike, since nothing is known yet of where the plant will be. */
  @Override
  public double[][] start() {
    double[][] thetas = new double[steps.length][];
    double[] value = target.terminal();
    for (int t = steps.length - 1; t >= 0; t--) {
      boolean last = t == steps.length - 1;
      if (!last) steps[t].follow(steps[t + 1]);
      thetas[t] = fitEverywhere(t, last ? shape.start() : thetas[t + 1], value);
    }
    return thetas;
  }

  /** Fits step t from a guess, with equal weights, and moves V a step back. */
  double[] fitEverywhere(int t, double[] guess, double[] value) {
    double[] even = Simplex.uniform(value.length);
    double[][] logTilted = target.logTilted(t, value);
    double[] theta =
        fit.cost(t, guess, even, logTilted) <= fit.cost(t, shape.start(), even, logTilted)
            ? guess
            : shape.start();
    for (int i = 0; i < FIRST_STEPS; i++) {
      Slope slope = fit.slope(t, theta, even, logTilted);
      theta = steps[t].from(theta, slope, next -> fit.cost(t, next, even, logTilted));
      double after = Arrays.stream(fit.value).filter(Double::isFinite).sum() / value.length;
      if (slope.value - after <= FIRST_TOLERANCE * problem.scenario().effort()) break;
    }
    System.arraycopy(fit.value, 0, value, 0, value.length);
    return theta;
  }

  @Override
  public double improve(double[][] thetas) {
    weigh(thetas);
    double[] value = target.terminal();
    for (int t = steps.length - 1; t >= 0; t--) {
      int step = t;
      double[][] logTilted = target.logTilted(t, value);
      Slope slope = fit.slope(t, thetas[t], weights[t], logTilted);
      thetas[t] =
          steps[t].from(thetas[t], slope, next -> fit.cost(step, next, weights[step], logTilted));
      System.arraycopy(fit.value, 0, value, 0, value.length);
    }
    return Backward.expectAtStart(problem, value);
  }

  private void weigh(double[][] thetas) {
    double[] marginal = problem.initial().clone();
    for (int t = 0; t < steps.length; t++) {
      for (int x = 0; x < marginal.length; x++)
        weights[t][x] = Math.max(0, marginal[x]) + FLOOR / marginal.length;
      if (t + 1 < steps.length)
        problem.kernel(t).push(fit.flow(t, thetas[t], marginal, NEGLIGIBLE), marginal);
    }
  }
}
