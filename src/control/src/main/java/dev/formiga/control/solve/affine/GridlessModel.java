package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.law.Sampler;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * A plant with no grid and its ideals, for a design that chooses the law by other means than a
 * path's. A pair holds the state and then the action. An instance serves one thread.
 */
public final class GridlessModel {
  private final Scenario scenario;
  private final PathProblem problem;
  private final GridlessIdeals ideals;
  private final PathLimits limits;
  private final @Nullable MoveIdealCost moveCost;
  private final int n;

  /** Compiles the plant and its derivatives. */
  public GridlessModel(Scenario scenario) {
    this.scenario = scenario;
    problem = new PathProblem(scenario);
    ideals = GridlessIdeals.of(scenario.plant(), scenario.ideals());
    limits = new PathLimits(scenario, problem);
    moveCost = problem.model.move().map(ideal -> new MoveIdealCost(problem, ideal)).orElse(null);
    n = problem.states.dimension();
  }

  /** The mean and the covariance of the first state. */
  public MultivariateNormal initial() {
    return problem.initial;
  }

  private double[] point(int move, double[] entries) {
    double[] point = Arrays.copyOf(entries, problem.step.width() + 2);
    point[problem.step.width()] = move;
    return point;
  }

  /** The substeps that integrate a move's rates accurately near a pair. */
  public int substeps(int move, double[] pair) {
    int needed = problem.step.substepsAround(point(move, pair), 1, DifferentiableStep.ACCURACY);
    return Math.max(1, needed);
  }

  /** The plant's noise at a pair. */
  public StepNoise noise(int move, double[] pair, int substeps) {
    double[] point = point(move, pair);
    return Vectors.isFinite(pair)
        ? problem.noiseAt(point, substeps)
        : problem.step.noise(point, substeps);
  }

  /** Writes the mean of the next state, and a row of its derivatives for each state variable. */
  public void linearize(int move, double[] pair, int substeps, double[] next, double[] jacobian) {
    problem.step.linearize(point(move, pair), substeps, next, jacobian);
  }

  /** The part of a move's divergence that comes from the widths of the ideals and of the noise. */
  public double logWidths(int move, StepNoise noise) {
    return problem.model.stateWidths(move, noise)
        + problem.effort * problem.model.logActionWidth(move);
  }

  /** Whether the ideal state names the step before or the action. */
  public boolean hasIdealMove() {
    return moveCost != null;
  }

  /** Returns the half squares of such an ideal at a pair, and adds their derivatives by it. */
  public double expandIdealMove(int move, double[] pair, double[] slope, DMatrixRMaj curvature) {
    double[][] point = {point(move, pair)};
    problem.weigh(point, 1, 1);
    Objects.requireNonNull(moveCost).addExpansion(point[0], slope, curvature);
    return moveCost.at(point[0]);
  }

  /** Half the squared distance of a state from its ideal, bound to the plant's slots. */
  public Expression stateSquares() {
    return ideals.state().halfSquares();
  }

  /**
   * The same for a draw, before it is clamped. An action with no normal is charged only for how far
   * the draw is outside its range. Without that, ever wider draws would cost ever less.
   */
  public Expression drawSquares() {
    Expression sum = ideals.action().halfSquares();
    for (int i = 0; i < problem.low.length; i++) {
      if (ideals.action().concerns(i)) continue;
      Axis axis = problem.axis(n + i);
      // A periodic draw has no limits, so its distance from the middle of the range is charged.
      double slack = axis.isPeriodic() ? 0 : problem.range(n + i) / 2;
      Formula square =
          Formula.parse(
              "(max(abs(%s - (%s)) - %s, 0)/%s)^2/2"
                  .formatted(axis.name(), (axis.min() + axis.max()) / 2, slack, idealStd(0, i)),
              scenario.location());
      Expression outside = square.bind(scenario.plant().slots(), Scope.EMPTY);
      sum = new Expression.Binary(Operator.ADD, sum, outside);
    }
    return sum;
  }

  /** The mean of an action's ideal at a state. With no normal, it is the middle of its range. */
  public double idealMean(int move, double[] state, int action) {
    return ideals.action().mean(action, point(move, state));
  }

  /** The std of an action's ideal. With no normal, it is that of a draw from its whole range. */
  public double idealStd(int move, int action) {
    return ideals.action().concerns(action)
        ? ideals.action().std(action, move)
        : problem.range(n + action) / Math.sqrt(12);
  }

  /** Draws the ideal action. Its step is the move, and any thread may have one. */
  public Sampler idealSampler() {
    return (move, state, random, action) -> {
      double[] point = point(move, state);
      for (int i = 0; i < action.length; i++) {
        double spread =
            ideals.action().concerns(i)
                ? idealStd(move, i) * random.nextGaussian()
                : problem.range(n + i) * (random.nextDouble() - 0.5);
        action[i] = problem.clamp(i, ideals.action().mean(i, point) + spread);
      }
      return true;
    };
  }

  /**
   * The law about the path of some mean states.
   *
   * @param states those before each step, and after the last
   * @param offsets how much further than usual each variable may be from the path, at each step
   */
  public GaussianLaw law(
      List<double[]> blocks, List<MultivariateNormal> states, double[][] offsets) {
    float[] deviations = new float[blocks.size() * n];
    for (int k = 0; k < deviations.length; k++) {
      int v = k % n;
      double std = Math.sqrt(Math.max(0, states.get(k / n).covariance().get(v, v)));
      // In a large fleet, some agent will meet even the rarest outcomes of a random variable.
      double reach = problem.step.isRandom() ? problem.range(v) : 0;
      deviations[k] = limits.maxDeviation(v, std, offsets[k / n][v], reach);
    }
    double[] path = Arrays.stream(means(states)).flatMapToDouble(Arrays::stream).toArray();
    return new GaussianLaw(
        problem.actions, blocks, new PlannedPath(problem.states, path, deviations));
  }

  /** What the user should know about a path through some mean states. */
  public List<String> notes(List<MultivariateNormal> states) {
    double[][] path = means(states);
    return IntStream.range(0, n)
        .boxed()
        .flatMap(v -> limits.noteOnRange(path, v).stream())
        .toList();
  }

  private static double[][] means(List<MultivariateNormal> states) {
    return states.stream().map(each -> each.mean().getDDRM().data).toArray(double[][]::new);
  }
}
