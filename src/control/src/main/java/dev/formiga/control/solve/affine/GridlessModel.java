package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.affine.OutlyingStarts.PathStep;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.law.Sampler;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * A plant with no grid and its ideals, for a design that chooses the law by other means than a
 * path's. A pair holds the state and then the action. An instance serves one thread.
 */
public final class GridlessModel {
  /** A std of this share of its range stands for none, and still has an inverse. */
  private static final double NO_SPREAD = 1e-9;

  private final Scenario scenario;
  private final PathProblem problem;
  private final GridlessIdeals ideals;
  private final PathLimits limits;

  // The cost of an ideal state that names the step before, with its width terms and without them.
  private final @Nullable MoveIdealCost moveCost;
  private final @Nullable MoveIdealCost plainMoveCost;

  private final int n;

  /** What the user should know about the starts under the last {@link #law}. */
  private List<String> notesOnStarts = List.of();

  /** Compiles the plant and its derivatives. */
  public GridlessModel(Scenario scenario) {
    this.scenario = scenario;
    problem = new PathProblem(scenario);
    ideals = GridlessIdeals.of(scenario.plant(), scenario.ideals());
    limits = new PathLimits(scenario, problem);
    moveCost = problem.moveIdealCost(true).orElse(null);
    plainMoveCost =
        problem.varyingStds.isEmpty() ? moveCost : problem.moveIdealCost(false).orElse(null);
    n = problem.states.dimension();
  }

  /** The mean and the covariance of the first state. */
  public MultivariateNormal initial() {
    return problem.initial;
  }

  private double[] point(int move, double[] entries) {
    double[] point = problem.newPoint(move);
    System.arraycopy(entries, 0, point, 0, entries.length);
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

  /**
   * The part of a move's divergence that comes from the widths of the ideals and of the noise, less
   * what the {@link #drawSquares} hold of it.
   */
  public double logWidths(int move, double[] pair, StepNoise noise) {
    double[] point = point(move, pair);
    double ofAction = 0;
    for (int i = 0; i < problem.low.length; i++) {
      if (!ideals.action().varies(i)) ofAction += ideals.action().logWidth(i, point);
    }
    return problem.model.stateWidths(point, noise) + problem.effort * ofAction;
  }

  /** The half squares of an ideal state that names the step before, as a function of the pair. */
  public interface IdealMove {
    /** Returns them at a pair, and adds their derivatives by it. */
    double expand(double[] pair, double[] slope, DMatrixRMaj curvature);
  }

  /**
   * That function for agents that are spread about a pair, or null if there is no such ideal. If a
   * std of the ideal varies, it also holds the change in the width terms from that pair.
   */
  public @Nullable IdealMove idealMove(
      int move, double[] pair, SimpleMatrix covariance, SimpleMatrix jacobian, int substeps) {
    MoveIdealCost cost = moveCost;
    if (cost == null || plainMoveCost == null) return null;
    double[] centre = point(move, pair);
    problem.varyingStds.measure(
        spread(centre, covariance, jacobian, substeps), centre, new double[centre.length]);
    double widths =
        problem.varyingStds.isEmpty()
            ? 0
            : cost.at(centre)
                - plainMoveCost.at(centre)
                + problem.varyingStds.countedTwice(centre, 0);
    return (at, slope, curvature) -> {
      double[] point = centre.clone();
      System.arraycopy(at, 0, point, 0, at.length);
      cost.addExpansion(point, slope, curvature);
      return cost.at(point) - widths;
    };
  }

  private StepSpread spread(
      double[] point, SimpleMatrix pairs, SimpleMatrix jacobian, int substeps) {
    return new StepSpread(point, pairs, pairs, jacobian, at -> problem.step.noise(at, substeps));
  }

  /** Half the squared distance of a state from its ideal, bound to the plant's slots. */
  public Expression stateSquares() {
    return ideals.state().halfSquares();
  }

  /**
   * The same for a draw, before it is clamped. An action with no normal is charged only for how far
   * the draw is outside its range. Without that, ever wider draws would cost ever less. The
   * logarithm of a std that varies is added.
   */
  public Expression drawSquares() {
    Expression sum = ideals.action().halfSquares();
    for (int i = 0; i < problem.low.length; i++) {
      if (ideals.action().varies(i))
        sum = new Expression.Binary(Operator.ADD, sum, ideals.action().logStd(i));
      if (ideals.action().concerns(i)) continue;
      Axis axis = problem.axis(n + i);
      // A periodic draw has no limits, so its distance from the middle of the range is charged.
      double slack = axis.isPeriodic() ? 0 : problem.range(n + i) / 2;
      Formula square =
          Formula.parse(
              "(max(abs(%s - (%s)) - %s, 0)/%s)^2/2"
                  .formatted(axis.name(), (axis.min() + axis.max()) / 2, slack, uniformStd(i)),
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

  /**
   * The std of an action's ideal at a state. With no normal, it is that of a draw from its whole
   * range. Where the stated one is not above 0 an agent takes the mean, so it is next to nothing.
   */
  public double idealStd(int move, double[] state, int action) {
    if (!ideals.action().concerns(action)) return uniformStd(action);
    double std = ideals.action().std(action, point(move, state));
    return Double.isNaN(std) ? NO_SPREAD * problem.range(n + action) : std;
  }

  private double uniformStd(int action) {
    return problem.range(n + action) / Math.sqrt(12);
  }

  /** Draws the ideal action. Its step is the move, and any thread may have one. */
  public Sampler idealSampler() {
    return (move, state, random, action) -> {
      double[] point = point(move, state);
      for (int i = 0; i < action.length; i++) {
        double spread =
            ideals.action().concerns(i)
                ? idealStd(move, state, i) * random.nextGaussian()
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
    List<double[]> outliers = OutlyingStarts.of(scenario);
    boolean isFollowed = !outliers.isEmpty() || !problem.varyingStds.isEmpty();
    List<PathStep> steps = new ArrayList<>();
    for (int t = 0; isFollowed && t < blocks.size(); t++)
      steps.add(checkedStep(t, blocks.get(t), states.get(t)));
    OutlyingStarts outlying =
        new OutlyingStarts(problem, outliers, steps, scenario.schedule().isEndless());
    float[] deviations = new float[blocks.size() * n];
    for (int k = 0; k < deviations.length; k++) {
      int v = k % n;
      double std = Math.sqrt(Math.max(0, states.get(k / n).covariance().get(v, v)));
      // In a large fleet, some agent will meet even the rarest outcomes of a random variable.
      double reach = problem.step.isRandom() ? problem.range(v) : 0;
      double offset = offsets[k / n][v] + (isFollowed ? outlying.offsets(k / n)[v] : 0);
      deviations[k] = limits.maxDeviation(v, std, offset, reach);
    }
    double[] path = Arrays.stream(means(states)).flatMapToDouble(Arrays::stream).toArray();
    PlannedPath planned = new PlannedPath(problem.states, path, deviations);
    notesOnStarts = outlying.notes(planned);
    return new GaussianLaw(problem.actions, blocks, planned);
  }

  /**
   * The step of a law's block, for agents that have some states. It refuses an ideal's std that is
   * not above 0 where they are.
   */
  private PathStep checkedStep(int t, double[] block, MultivariateNormal states) {
    int m = problem.low.length;
    SimpleMatrix rows = new SimpleMatrix(m, n + 1 + m, true, block);
    SimpleMatrix gain = rows.cols(0, n);
    SimpleMatrix root = rows.cols(n + 1, SimpleMatrix.END);
    SimpleMatrix mean = gain.mult(states.mean()).plus(rows.getColumn(n));
    double[] drawn = states.mean().concatRows(mean).getDDRM().data;
    double[] pair = new double[drawn.length];
    Arrays.setAll(pair, j -> problem.nearest(j, drawn[j]));
    int move = scenario.schedule().move(t);
    int substeps = substeps(move, pair);
    SimpleMatrix jacobian = new SimpleMatrix(n, n + m);
    linearize(move, pair, substeps, new double[n], jacobian.getDDRM().data);
    SimpleMatrix pairs = StepSpread.ofPair(states.covariance(), gain, root.mult(root.transpose()));
    problem.varyingStds.requireNear(spread(point(move, pair), pairs, jacobian, substeps), problem);
    return new PathStep(point(move, drawn), gain.getDDRM().data, jacobian.getDDRM().data, substeps);
  }

  /** What the user should know about a path through some mean states, and about the last law. */
  public List<String> notes(List<MultivariateNormal> states) {
    double[][] path = means(states);
    List<String> notes = new ArrayList<>();
    for (int v = 0; v < n; v++) limits.noteOnRange(path, v).ifPresent(notes::add);
    notes.addAll(notesOnStarts);
    return notes;
  }

  private static double[][] means(List<MultivariateNormal> states) {
    return states.stream().map(each -> each.mean().getDDRM().data).toArray(double[][]::new);
  }
}
