package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.DIVIDE;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.step.SparseJacobian;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * One normal of an ideal, whose std s names a variable. With the gap g between its own variable and
 * its mean, and with p = 1/s², it charges ln s + p·g²/2. Runs scatter about the path, so on average
 * they pay the path's half square plus these <i>width terms</i>:
 *
 * <pre>
 * (1 + κ)·ln s + p·Var(g)/2 + g·Σ Cov(g, zⱼ)·∂p/∂zⱼ
 * </pre>
 *
 * Here the zⱼ are the variables that s names. The slopes of the three terms are of the same order,
 * so a path must count all of them. The number κ is 0 unless the {@linkplain #shareOfNoise plant's
 * noise changes with s}. A path takes the variance, the covariances and κ, which are the <i>gap's
 * moments</i>, from further entries of its points. Threads may share an instance.
 */
final class VaryingStd {
  /** The std must be above 0 within so many standard deviations of the path. */
  private static final double CHECKED_SPREAD = 3;

  /** Within one of them, it may change by at most this factor. */
  private static final double MAX_RATIO = 3;

  /** The noise's slope is its change over this share of the ranges. */
  private static final double DIFFERENCE = 1e-5;

  /** The names of the gap's moments. They have spaces, so no name in a scenario can clash. */
  final List<String> momentNames = new ArrayList<>();

  /** The width terms, bound to the slots of {@link #read}. */
  final Expression widthTerms;

  private final PathModel model;
  private final IdealNormals ideal;
  private final int variable;

  /** The number of the ideal's slots that stand before a point's, which are the next state's. */
  private final int shift;

  /** The entry of a point that holds the gap's variance. Its covariances and κ follow. */
  private final int first;

  /** The slots that the std names. */
  private final int[] named;

  /** The gap and the std, with their slopes. */
  private final SparseJacobian slopes;

  private final PointProgram countedTwice;

  VaryingStd(PathModel model, IdealNormals ideal, int variable, int shift, int first) {
    this.model = model;
    this.ideal = ideal;
    this.variable = variable;
    this.shift = shift;
    this.first = first;
    Expression gap = ideal.gap(variable);
    Expression std = ideal.boundStd(variable);
    int width = ideal.slots.size() - 1;
    named = IntStream.range(0, width).filter(j -> std.names().contains(slot(j))).toArray();
    slopes = new SparseJacobian(List.of(gap, std), ideal.slots, width);

    Expression precision = new Binary(DIVIDE, new Constant(1), new Binary(MULTIPLY, std, std));
    Expression half = new Binary(MULTIPLY, new Constant(0.5), newMoment());
    Derivatives derivatives = new Derivatives();
    List<Expression> covariances = Arrays.stream(named).mapToObj(j -> newMoment()).toList();
    Expression pull = along(covariances, precision, derivatives);
    Expression weight = new Binary(ADD, new Constant(1), newMoment());
    widthTerms =
        StepTable.dot(List.of(weight, precision, gap), List.of(ideal.logStd(variable), half, pull));
    countedTwice =
        new PointProgram(
            List.of(along(covariances, pull, derivatives)), shift + first + momentNames.size());
  }

  /** Σ cⱼ·∂f/∂zⱼ. */
  private Expression along(List<Expression> c, Expression f, Derivatives derivatives) {
    return StepTable.dot(Arrays.stream(named).mapToObj(j -> derivatives.of(f, j)).toList(), c);
  }

  private String slot(int j) {
    return ideal.slots.get(j);
  }

  private Expression newMoment() {
    int entry = first + momentNames.size();
    momentNames.add("moment " + entry + " of a gap");
    return new Expression.Variable(momentNames.get(entry - first), shift + entry);
  }

  /** Whether it is of the ideal state, and not of the ideal action. */
  boolean isOfMove() {
    return shift > 0;
  }

  /** What the ideal reads at a point. An ideal state's next state is left at 0. */
  private double[] read(double[] point) {
    return isOfMove() ? ideal.slotsOfMove(point) : point;
  }

  private SimpleMatrix covarianceOfSlots(StepSpread spread) {
    return isOfMove() ? spread.ofMove() : spread.drawn();
  }

  /** Gives a point the moments of a gap that is as wide as the ideal there. */
  void guessMoments(double[] point) {
    Arrays.fill(point, first, first + momentNames.size(), 0);
    point[first] = Math.pow(ideal.std(variable, read(point)), 2);
  }

  /**
   * Writes the gap's moments under a spread, at their entries of a point.
   *
   * @param units receives the size against which a change of each is judged, likewise
   */
  void measure(StepSpread spread, double[] moments, double[] units) {
    double[] at = read(spread.point());
    SimpleMatrix covariance = covarianceOfSlots(spread);
    SimpleMatrix slope = slope(0, at);
    SimpleMatrix shared = covariance.mult(slope);
    moments[first] = Math.max(0, slope.dot(shared));
    units[first] = moments[first] + Math.pow(ideal.std(variable, at), 2);
    for (int k = 0; k < named.length; k++) {
      moments[first + 1 + k] = shared.get(named[k]);
      units[first + 1 + k] = Math.sqrt(units[first] * Math.abs(covariance.get(named[k], named[k])));
    }
    moments[first + 1 + named.length] = isOfMove() ? shareOfNoise(spread, at) : 0;
    units[first + 1 + named.length] = 1;
  }

  /**
   * κ. The plant's noise, with the std σ and the variance N, adds p·N/2 − ln σ to the cost, and a
   * path leaves out the slope of that. If σ grows as s does, that slope cancels the one of ln s +
   * p·N/2 by s, which would otherwise draw the path to a small s for no gain. So κ·ln s restores
   * it, in the direction in which s grows, and only as far as it cancels.
   */
  private double shareOfNoise(StepSpread spread, double[] at) {
    double[] direction = slope(1, at).getDDRM().data;
    for (int j : named) direction[j] *= range(j);
    double length = Vectors.norm(direction);
    if (!(length > 0)) return 0;
    double[] nearby = spread.point().clone();
    for (int j : named) nearby[j - shift] += DIFFERENCE * range(j) * direction[j] / length;
    StepNoise here = spread.noiseAt().apply(spread.point());
    StepNoise there = spread.noiseAt().apply(nearby);
    double std = ideal.std(variable, at);
    double ratio = here.covariance().get(variable, variable) / (std * std);
    double change =
        (there.covariance().get(variable, variable) / (std * std) - ratio) / 2
            - (there.logStd(variable) - here.logStd(variable));
    double share = change / Math.log(ideal.std(variable, read(nearby)) / std);
    return Double.isNaN(share)
        ? 0
        : Vectors.clamp(share, Math.min(0, ratio - 1), Math.max(0, ratio - 1));
  }

  private double range(int slot) {
    Axis axis = model.axis(slot - shift);
    return axis.max() - axis.min();
  }

  /**
   * With c for the gap's covariances, runs pay cᵀ·∇²p·c/2 on average. An estimate from the width
   * terms' curvature counts that twice, since c is itself in proportion to the spread.
   */
  double countedTwice(double[] point) {
    PointProgram own = countedTwice.copy();
    System.arraycopy(read(point), 0, own.slots(), 0, shift + first + momentNames.size());
    own.evaluate();
    return own.result(0) / 2;
  }

  /** The derivatives of the gap, which is row 0, or of the std, which is row 1. */
  private SimpleMatrix slope(int row, double[] at) {
    SparseJacobian own = slopes.copy();
    System.arraycopy(at, 0, own.program().slots(), 0, ideal.slots.size());
    own.program().evaluate();
    SimpleMatrix slope = new SimpleMatrix(ideal.slots.size() - 1, 1);
    own.writeRow(row, slope.getDDRM().data, 0);
    return slope;
  }

  /** Refuses a std that is not finite and above 0 at a point. */
  void requireAt(double[] point, String where) {
    ideal.requireStd(variable, read(point), where);
  }

  /**
   * Refuses such a std near a point, and one that changes too much there for an expansion to hold.
   */
  void requireNear(StepSpread spread, PathProblem problem) {
    for (double[] nearby : slotsAround(spread, CHECKED_SPREAD, problem))
      ideal.requireStd(variable, nearby, "within three standard deviations of the path");
    double std = ideal.std(variable, read(spread.point()));
    for (double[] nearby : slotsAround(spread, 1, problem)) {
      double other = ideal.std(variable, nearby);
      if (!(Math.max(other / std, std / other) > MAX_RATIO)) continue;
      Location at = ideal.locationOfStd(variable);
      throw at.error(
          "%s goes from %s to %s within one standard deviation of the path at step %d, and the affine family needs it to change little over the spread of the runs"
              .formatted(
                  at.path(),
                  Numbers.show(std, 3),
                  Numbers.show(other, 3),
                  problem.timeOf(spread.point())),
          "Let it change less steeply, narrow initial, or design on a grid");
    }
  }

  /**
   * The ideal's slots at some standard deviations to both sides of a point, along each variable
   * that the std names and in the direction in which the std changes fastest.
   */
  private List<double[]> slotsAround(StepSpread spread, double distance, PathProblem problem) {
    double[] at = read(spread.point());
    SimpleMatrix covariance = covarianceOfSlots(spread);
    SimpleMatrix identity = SimpleMatrix.identity(covariance.getNumRows());
    List<SimpleMatrix> directions = new ArrayList<>(List.of(slope(1, at)));
    for (int j : named) directions.add(identity.getColumn(j));
    List<double[]> around = new ArrayList<>();
    for (SimpleMatrix direction : directions) {
      SimpleMatrix shared = covariance.mult(direction);
      double variance = direction.dot(shared);
      if (!(variance > 0 && Double.isFinite(variance))) continue;
      for (int side : new int[] {-1, 1}) {
        double[] nearby = at.clone();
        for (int j : named) {
          double offset = side * distance * shared.get(j) / Math.sqrt(variance);
          nearby[j] = problem.nearest(j - shift, at[j] + offset);
        }
        around.add(nearby);
      }
    }
    return around;
  }
}
