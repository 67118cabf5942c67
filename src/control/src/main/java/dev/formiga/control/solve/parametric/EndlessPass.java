package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.AverageCostSolver;
import dev.formiga.control.solve.finite.ClosedLoop;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.Projection;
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

  private final FiniteMdp mdp;
  private final ParametricPolicy policy;
  private final TiltedIdeal tiltedIdeal;
  private final StepLoss stepLoss;
  private final NaturalStep step;

  private final double[][] logTiltedNow;
  private final double[] stepCost;
  private double[] evaluated = new double[0];
  private double[] stationary = new double[0];
  private @Nullable ClosedLoop loop;

  /** The last law's relative values, which are near those of the next. */
  private double[] values;

  private double rate;
  private double freeCost;

  EndlessPass(FiniteMdp mdp, ParametricPolicy policy, TiltedIdeal tiltedIdeal) {
    this.mdp = mdp;
    this.policy = policy;
    this.tiltedIdeal = tiltedIdeal;
    stepLoss = new StepLoss(mdp, policy, tiltedIdeal.base());
    step = new NaturalStep(policy, stepLoss.dampingMetric());
    values = new double[mdp.states()];
    logTiltedNow =
        Arrays.stream(tiltedIdeal.logTilted(0, tiltedIdeal.terminal()))
            .map(double[]::clone)
            .toArray(double[][]::new);
    stepCost = new double[mdp.states()];
  }

  /** A fit to the free law, where that law keeps the plant; and a law that tries every action. */
  @Override
  public List<double[][]> starts() {
    Coupling free = new IndependentCoupling(mdp, Projection.FREE);
    RelativeValueIteration best = new RelativeValueIteration(free);
    best.converge(Progress.NONE);
    freeCost = AverageCostSolver.cost(mdp, best);
    free.backup(0, best.values(), stepCost, LawSink.into(stepLoss.law));

    double[] fitted =
        stepLoss.fit(
            0,
            policy.start(),
            closeLoop().stationaryDistribution(),
            tiltedIdeal.logTilted(0, best.values()),
            step);
    return List.of(new double[][] {fitted}, new double[][] {policy.start()});
  }

  @Override
  public double freeCost() {
    return freeCost;
  }

  @Override
  public double improve(double[][] thetas) {
    double before = rate(thetas[0]);
    values = Objects.requireNonNull(loop).relativeValues(stepCost, values, VALUES_TOLERANCE);
    double[] value = tiltedIdeal.terminal();
    Vectors.combine(value, 1, values, value);
    CostGradient derivatives =
        stepLoss.derivatives(0, thetas[0], stationary, tiltedIdeal.logTilted(0, value));
    derivatives.value = before;
    thetas[0] = step.from(thetas[0], derivatives, this::rate);
    return rate;
  }

  /**
   * The search's distributions hold a trace of the first steps, which the reported cost must not.
   */
  @Override
  public double finalCost(double[][] thetas, double cost) {
    rate(thetas[0]);
    return Vectors.dot(
        stepCost,
        Objects.requireNonNull(loop)
            .limitingDistribution()
            .orElseThrow(
                () ->
                    new NotConvergedException(
                        mdp.scenario().location().near("horizon").place(),
                        "the closed loop mixes too slowly to find its long run",
                        "Use a long finite horizon, or fewer states")));
  }

  /** Makes {@link #loop} that of the law which was last measured. */
  private ClosedLoop closeLoop() {
    double[][] law = Arrays.stream(stepLoss.law).map(double[]::clone).toArray(double[][]::new);
    loop = new ClosedLoop(mdp.kernel(0), law, mdp.initial(), loop);
    return loop;
  }

  private double rate(double[] theta) {
    if (Arrays.equals(theta, evaluated)) return rate;
    if (!Double.isFinite(stepLoss.cost(0, theta, mdp.initial(), logTiltedNow)))
      return Double.POSITIVE_INFINITY;
    Arrays.setAll(stepCost, x -> Double.isFinite(stepLoss.value[x]) ? stepLoss.value[x] : 0);
    stationary = closeLoop().stationaryDistribution();
    evaluated = theta;
    rate = Vectors.dot(stepCost, stationary);
    return rate;
  }
}
