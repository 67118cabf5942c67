package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.RelativeValueIteration;
import java.util.Arrays;
import java.util.List;

/**
 * The cost of a step in the long run is g = μ·r, for the closed loop's stationary μ. Its gradient
 * is that of a {@link StepLoss} with μ as the weights and the relative values as V. A step moves
 * those too, so it is judged by g itself.
 */
final class EndlessPass implements Pass {

  private final FiniteMdp problem;
  private final ParametricPolicy shape;
  private final TiltedIdeal target;
  private final StepLoss fit;
  private final NaturalStep step;
  private final ClosedLoop loop;
  private final double[][] logTiltedNow;
  private final double[] stepCost;
  private double[] evaluated = new double[0];
  private double[] stationary = new double[0];
  private double rate;

  EndlessPass(FiniteMdp problem, ParametricPolicy shape, TiltedIdeal target) {
    this.problem = problem;
    this.shape = shape;
    this.target = target;
    fit = new StepLoss(problem, shape, target.base());
    step = new NaturalStep(shape, fit.spreadMetric());
    loop = new ClosedLoop(problem);
    logTiltedNow =
        Arrays.stream(target.logTilted(0, target.terminal()))
            .map(double[]::clone)
            .toArray(double[][]::new);
    stepCost = new double[problem.states()];
  }

  /** A fit to the free law, where that law keeps the plant; and a law that tries every action. */
  @Override
  public List<double[][]> starts() {
    Coupling free = new IndependentCoupling(problem, Projection.FREE);
    RelativeValueIteration best = new RelativeValueIteration(free);
    best.converge(Progress.NONE);
    free.backup(0, best.values(), stepCost, LawSink.into(fit.law));
    loop.close(fit.law);
    double[] fitted =
        fit.imitate(
            0,
            shape.start(),
            loop.longRun(problem.initial()),
            target.logTilted(0, best.values()),
            step);
    return List.of(new double[][] {fitted}, new double[][] {shape.start()});
  }

  @Override
  public double improve(double[][] thetas) {
    double before = rate(thetas[0]);
    double[] value =
        loop.relativeValues(Arrays.stream(stepCost).map(cost -> cost - before).toArray());
    double[] terminal = target.terminal();
    Arrays.setAll(value, x -> value[x] + terminal[x]);
    CostGradient slope = fit.slope(0, thetas[0], stationary, target.logTilted(0, value));
    slope.value = before;
    thetas[0] = step.from(thetas[0], slope, this::rate);
    return rate;
  }

  /** Starting again from the stationary distribution removes what is left of the first steps. */
  @Override
  public double settle(double[][] thetas, double cost) {
    rate(thetas[0]);
    return Vectors.dot(stepCost, loop.longRun(stationary));
  }

  private double rate(double[] theta) {
    if (Arrays.equals(theta, evaluated)) return rate;
    if (!Double.isFinite(fit.cost(0, theta, problem.initial(), logTiltedNow)))
      return Double.POSITIVE_INFINITY;
    Arrays.setAll(stepCost, x -> Double.isFinite(fit.value[x]) ? fit.value[x] : 0);
    loop.close(fit.law);
    stationary = loop.longRun(problem.initial());
    evaluated = theta;
    rate = Vectors.dot(stepCost, stationary);
    return rate;
  }
}
