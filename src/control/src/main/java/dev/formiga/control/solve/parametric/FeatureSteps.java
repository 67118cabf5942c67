package dev.formiga.control.solve.parametric;

import dev.formiga.control.geometry.Metric;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The laws of a family with features, one step at a time, for a solver that runs the recursion
 * itself. Agents are independent. Tables are laid out as [u][x]. One thread calls it at a time.
 */
public final class FeatureSteps {
  /** The most nats by which a natural step changes the law, in the damping metric. */
  private static final double RADIUS = 2;

  private static final double MIN_DAMPING = 1e-6;

  private final FiniteMdp mdp;
  private final ParametricPolicy policy;
  private final BaseMeasure base;
  private final StepLoss stepLoss;
  private final double[] everyState;
  private final List<Damping> dampings;

  /** A step's {@linkplain StepLoss#dampingMetric damping metric}, and its factors. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Damping(double[][] matrix, Metric factors) {}

  /**
   * How one step's cost changes with its parameters.
   *
   * @param gradient is 0 for a parameter that presses against a bound
   * @param natural multiplies by the inverse of the damped Fisher metric
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Slope(double[] gradient, UnaryOperator<double[]> natural) {}

  /**
   * Evaluates the features, and finds the safe actions.
   *
   * @param arrivalCost for each step, a cost that is +∞ at each state where it must not end
   */
  public FeatureSteps(FiniteMdp mdp, IntFunction<double[]> arrivalCost) {
    this.mdp = mdp;
    policy = ParametricPolicy.of(mdp, (Family.Featured) mdp.scenario().family());
    IndependentTiltedIdeal own = new IndependentTiltedIdeal(mdp);
    base =
        new SafeActions(
                mdp,
                (t, infeasible) -> {
                  double[] ahead = new double[infeasible.length];
                  Vectors.combine(infeasible, 1, arrivalCost.apply(t), ahead);
                  return own.unsafeActions(t, ahead);
                })
            .base();
    stepLoss = new StepLoss(mdp, policy, base);
    everyState = Vectors.filled(mdp.states(), 1);
    PerStep<Damping> damping = new PerStep<>(policy.table().changesWithTime(), this::damping);
    dampings = IntStream.range(0, mdp.steps()).mapToObj(damping::at).toList();
  }

  private Damping damping(int t) {
    double[][] matrix = stepLoss.dampingMetric(t);
    return new Damping(matrix, new Metric(matrix));
  }

  /** A θ whose law is spread over the actions. */
  public double[] spreadOut() {
    return policy.start();
  }

  /** Moves each parameter within its bounds. */
  public void clamp(double[] theta) {
    Arrays.setAll(theta, j -> Vectors.clamp(theta[j], policy.lowerBound(j), policy.upperBound(j)));
  }

  /** Writes c_θ at a step. */
  public void writeLaw(int t, double[] theta, double[][] law) {
    Vectors.copy(stepLoss.flow(t, theta, everyState, 0), law);
  }

  /** A rough fit to ln c̃ from a guess, mostly where the marginal lies. */
  public double[] fit(int t, double[] guess, double[] marginal, double[][] logTilted) {
    NaturalStep step = new NaturalStep(policy, dampings.get(t).matrix);
    return stepLoss.fit(t, guess, marginal, tilted(logTilted), step).clone();
  }

  /** Writes w·D(c_θ ‖ c̃) at each state into {@code value}. */
  public void evaluate(int t, double[] theta, double[][] logTilted, double[] value) {
    var unused = stepLoss.cost(t, theta, everyState, tilted(logTilted));
    System.arraycopy(stepLoss.value, 0, value, 0, value.length);
  }

  /** Like {@link #evaluate}, and gives the slope of the values' sum under some masses. */
  public Slope differentiate(
      int t, double[] theta, double[] masses, double[][] logTilted, double[] value) {
    CostGradient derivatives = stepLoss.derivatives(t, theta, masses, tilted(logTilted));
    System.arraycopy(stepLoss.value, 0, value, 0, value.length);
    boolean[] held = NaturalStep.held(policy, theta, derivatives);
    double[] gradient = derivatives.gradient;
    for (int j = 0; j < theta.length; j++) {
      held[j] |= theta[j] >= policy.upperBound(j) && gradient[j] < 0;
      if (held[j]) gradient[j] = 0;
    }

    Damping damping = dampings.get(t);
    double steepness =
        Math.sqrt(Vectors.dot(gradient, damping.factors.solve(gradient)) / mdp.scenario().effort());
    double lambda = Math.max(MIN_DAMPING * Vectors.sum(masses), steepness / RADIUS);
    PerStep<Metric> metric =
        new PerStep<>(false, once -> derivatives.dampedMetric(held, lambda, damping.matrix));
    return new Slope(gradient, vector -> metric.at(0).solve(vector));
  }

  private static TiltedIdeal tilted(double[][] logTilted) {
    return (block, withDerivatives) -> block.compareWith(logTilted, block.states.first());
  }

  /**
   * The law that agents run.
   *
   * @param steps for each step of that law, the step of the model whose move it makes
   */
  public Law law(List<Integer> steps, List<double[]> thetas) {
    FeatureSignals signals =
        policy.table().signals().atSteps(steps.stream().mapToInt(step -> step).toArray());
    BaseMeasure.Builder builder = new BaseMeasure.Builder(steps.size());
    double[][] logs = new double[mdp.actions()][mdp.states()];
    for (int s = 0; s < steps.size(); s++) {
      for (int x = 0; x < mdp.states(); x++) {
        double[] row = base.row(steps.get(s), x);
        for (int u = 0; u < row.length; u++) logs[u][x] = row[u];
      }
      builder.set(s, logs);
    }
    return policy.law(thetas, signals, builder.build());
  }
}
