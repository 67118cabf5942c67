package dev.formiga.control.solve.affine;

import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.runtime.expr.Expression;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;

/**
 * The half squares h of an ideal state that names the step before or the action, as a cost of a
 * {@link PathProblem}'s point. The ideal reads the next state f and the point z, so by the chain
 * rule
 *
 * <pre>
 * E = ∂(f, z)/∂z;   slope = Eᵀ∇h;   curvature = Eᵀ∇²h·E
 * </pre>
 *
 * The {@link PlantCurvature} is added if the equations are not linear in the actions. An instance
 * serves one thread.
 */
final class MoveIdealCost implements QuadraticCost.AddedCost {
  private final PathProblem problem;
  private final DifferentiableStep step;
  private final QuadraticCost squares;
  private final int n;
  private final int width;

  /** What the ideal reads: the next state, and then the point with the step of arrival as its t. */
  private final double[] move;

  /** Takes h, which is bound to the ideal's slots and may go on to read the rest of a point. */
  MoveIdealCost(PathProblem problem, IdealNormals ideal, Expression halfSquares) {
    this(
        problem,
        new QuadraticCost(
            halfSquares, null, problem.withPointSlots(ideal.slots), ideal.slots.size() - 1));
  }

  private MoveIdealCost(PathProblem problem, QuadraticCost squares) {
    this.problem = problem;
    this.squares = squares;
    step = problem.step.copy();
    n = problem.states.dimension();
    width = step.width();
    move = new double[n + problem.pointLength()];
  }

  @Override
  public MoveIdealCost copy() {
    return new MoveIdealCost(problem, new QuadraticCost(squares));
  }

  @Override
  public double at(double[] point) {
    int substeps = load(point);
    if (substeps == 0) return Double.NaN;
    step.mean(point, substeps, move);
    return problem.weightOf(point) * squares.at(move);
  }

  @Override
  public void addExpansion(double[] point, double[] slope, DMatrixRMaj curvature) {
    int substeps = load(point);
    SimpleMatrix chain = new SimpleMatrix(n + width, width);
    step.linearize(point, substeps, move, chain.getDDRM().data);
    for (int j = 0; j < width; j++) chain.set(n + j, j, 1);
    double[] byMove = new double[n + width];
    SimpleMatrix bends = new SimpleMatrix(n + width, n + width);
    squares.expand(move, byMove, bends.getDDRM());
    double weight = problem.weightOf(point);
    Arrays.setAll(byMove, j -> weight * byMove[j]);
    SimpleMatrix pulled = chain.transpose().mult(new SimpleMatrix(byMove));
    Arrays.setAll(slope, j -> slope[j] + pulled.get(j));
    SimpleMatrix added = chain.transpose().mult(bends).mult(chain);
    curvature.setTo(SimpleMatrix.wrap(curvature).plus(weight, added).getDDRM());
    if (!problem.isLinearInActions)
      PlantCurvature.add(problem, step, point, substeps, Arrays.copyOf(byMove, n), curvature);
  }

  /** Writes all of the move but the next state, and returns the substeps that lead to that. */
  private int load(double[] point) {
    System.arraycopy(point, 0, move, n, point.length);
    move[n + width] = problem.timeOf(point) + 1;
    return step.substepsAround(point, 1, DifferentiableStep.ACCURACY);
  }
}
