package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.ClosedLoop;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.RelativeValueIteration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cost of a step in the long run is g = μ·r, for the closed loop's stationary μ. Its gradient
 * is that of a {@link StepLoss} with μ as the weights and the relative values as V. A step moves
 * those too, so it is judged by g itself.
 */
final class EndlessPass implements Pass {
  /** The values only give a step its direction, and the distribution then judges that step. */
  private static final double VALUES_TOLERANCE = 1e-7;

  /** The recursion for the free law. */
  private final Coupling free;

  private final FiniteMdp mdp;
  private final ParametricPolicy policy;
  private final TiltedIdeal.Source tiltedIdeals;
  private final SafeActions safe;
  private final double[] start;
  private final int t;
  private final StepLoss stepLoss;
  private final NaturalStep step;

  /** The tilted ideal that counts the cost of one step, and none of what follows it. */
  private final TiltedIdeal oneStep;

  private final double[] stepCost;
  private double[] evaluated = new double[0];
  private double[] stationary = new double[0];
  private @Nullable ClosedLoop loop;

  /** The probability of each action of the kernel in {@link #loop}, as [u][x]. */
  private double[][] meanActions = {};

  /** The last law's relative values, which are near those of the next. */
  private double[] values;

  private double rate;
  private double freeCost;

  /** A pass over a design's last step, for a run of it that begins from {@code start}. */
  EndlessPass(
      Coupling free,
      ParametricPolicy policy,
      TiltedIdeal.Source tiltedIdeals,
      SafeActions safe,
      double[] start) {
    this.free = free;
    mdp = free.mdp();
    this.policy = policy;
    this.tiltedIdeals = tiltedIdeals;
    this.safe = safe;
    this.start = start;
    t = mdp.steps() - 1;
    stepLoss = new StepLoss(mdp, policy, safe.base());
    step = new NaturalStep(policy, stepLoss.dampingMetric(t));
    values = new double[mdp.states()];
    oneStep = TiltedIdeal.Source.of(free).at(t, safe.terminal());
    stepCost = new double[mdp.states()];
  }

  /** A fit to the free law, where that law keeps the plant; and a law that tries every action. */
  @Override
  public List<double[][]> starts() {
    RelativeValueIteration best = new RelativeValueIteration(free);
    best.converge(Progress.NONE);
    freeCost = Vectors.expectation(start, best.rates());
    free.backup(t, best.values(), stepCost, LawSink.into(stepLoss.law));

    double[] fitted =
        stepLoss.fit(
            t,
            policy.start(),
            closeLoop().stationaryDistribution(),
            tiltedIdeals.at(t, best.values()),
            step);
    return List.of(new double[][] {fitted}, new double[][] {policy.start()});
  }

  /** The cost of the free law, which {@link #starts} has found for a first guess. */
  double freeCost() {
    return freeCost;
  }

  @Override
  public double improve(double[][] thetas) {
    double before = rate(thetas[0]);
    double[] value = values(thetas[0]);
    CostGradient derivatives =
        stepLoss.derivatives(t, thetas[0], stationary, tiltedIdeals.at(t, value));
    derivatives.value = before;
    thetas[0] = step.from(thetas[0], derivatives, this::rate);
    return rate;
  }

  /** The relative values under some parameters, which are +∞ where no action is safe. */
  double[] values(double[] theta) {
    rate(theta);
    values = Objects.requireNonNull(loop).relativeValues(stepCost, values, VALUES_TOLERANCE);
    double[] value = safe.terminal();
    Vectors.combine(value, 1, values, value);
    return value;
  }

  /** The cost of a step in the long run from any start, without the search's restarts. */
  double limitingRate(double[] theta, double[] from) {
    rate(theta);
    return Vectors.dot(
        stepCost,
        new ClosedLoop(free.kernel(t), meanActions, from, loop)
            .limitingDistribution()
            .orElseThrow(
                () ->
                    new NotConvergedException(
                        mdp.scenario().location().near("horizon").place(),
                        "the closed loop mixes too slowly to find its long run",
                        "Use a long finite horizon, or fewer states")));
  }

  /** Makes {@link #loop} that of the law that the loss was last computed for. */
  private ClosedLoop closeLoop() {
    meanActions = free.meanActionDistribution(Vectors.copyOf(stepLoss.law));
    loop = new ClosedLoop(free.kernel(t), meanActions, start, loop);
    return loop;
  }

  private double rate(double[] theta) {
    if (Arrays.equals(theta, evaluated)) return rate;
    if (!Double.isFinite(stepLoss.cost(t, theta, start, oneStep))) return Double.POSITIVE_INFINITY;
    Arrays.setAll(stepCost, x -> Double.isFinite(stepLoss.value[x]) ? stepLoss.value[x] : 0);
    stationary = closeLoop().stationaryDistribution();
    evaluated = theta;
    rate = Vectors.dot(stepCost, stationary);
    return rate;
  }
}
