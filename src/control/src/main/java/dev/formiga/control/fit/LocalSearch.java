package dev.formiga.control.fit;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.math3.exception.ConvergenceException;
import org.apache.commons.math3.exception.MaxCountExceededException;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.Pair;

/**
 * Searches from one start to an optimum of the likelihood, with the Levenberg-Marquardt optimiser
 * of Commons Math. That takes a least-squares problem, so each {@link Score} is posed as one whose
 * normal equations are those of a {@link ScoringStep}.
 */
final class LocalSearch {
  /** No reading adds more than this to a log-likelihood, since its variance is a double. */
  private static final double MOST_FOR_A_READING = 400;

  /** The sum of squares where the likelihood is undefined. */
  private static final double UNDEFINED = 1e300;

  private final SearchSpace space;
  private final Function<double[], Score> likelihood;

  /** A number that the log-likelihood cannot exceed. */
  private final double ceiling;

  private Score best;
  private boolean converged = true;

  // The point that was evaluated last, and the gain that a step from there promises.
  private Score latest;
  private double promised;

  /** Starts from a point at which a likelihood of at most so many readings is defined. */
  LocalSearch(
      SearchSpace space, Function<double[], Score> likelihood, double readings, Score start) {
    this.space = space;
    this.likelihood = likelihood;
    ceiling = MOST_FOR_A_READING * readings;
    best = start;
    latest = start;
  }

  /** Whether the last search ended before its evaluations ran out. */
  boolean converged() {
    return converged;
  }

  /**
   * Returns the best point that it finds.
   *
   * @param tolerance the gain in log-likelihood that is not worth another step
   * @param isKnown whether a point is so near a known optimum that the search may end there
   */
  Score maximize(double tolerance, int evaluations, Predicate<Score> isKnown) {
    if (new ScoringStep(space, best).gain() < tolerance) return best;
    try {
      new LevenbergMarquardtOptimizer()
          .withCostRelativeTolerance(tolerance / 100 / ceiling)
          .withOrthoTolerance(0)
          .optimize(
              new LeastSquaresBuilder()
                  .model(this::leastSquares)
                  .target(new double[space.dimension() + 1])
                  .start(best.point)
                  .parameterValidator(point -> new ArrayRealVector(space.clamp(point.toArray())))
                  .checker((iteration, before, now) -> promised < tolerance || isKnown.test(latest))
                  .maxEvaluations(evaluations)
                  .maxIterations(evaluations)
                  .build());
    } catch (MaxCountExceededException e) {
      converged = false;
    } catch (ConvergenceException e) {
      // The optimiser says so when rounding errors allow no further gain.
    }
    return best;
  }

  /**
   * The residuals and their Jacobian. A last residual, which no step changes, makes half the sum of
   * squares equal to the ceiling less the log-likelihood.
   */
  private Pair<RealVector, RealMatrix> leastSquares(RealVector proposed) {
    double[] point = proposed.toArray();
    latest = Arrays.equals(point, best.point) ? best : likelihood.apply(point);
    if (latest.logLikelihood > best.logLikelihood) best = latest;
    ScoringStep step = new ScoringStep(space, latest.isDefined() ? latest : new Score(point));
    promised = step.gain();
    double squares = Math.min(UNDEFINED, 2 * (ceiling - latest.logLikelihood));
    // Scaling both sides keeps the step, and keeps its promise below the sum of squares.
    double scale = Math.sqrt(Math.min(1, squares / (4 * promised)));
    RealMatrix jacobian = new Array2DRowRealMatrix(point.length + 1, point.length);
    jacobian.setSubMatrix(step.root(), 0, 0);
    RealVector residuals = new ArrayRealVector(step.residuals()).mapMultiply(-scale);
    return new Pair<>(
        residuals.append(Math.sqrt(squares - residuals.dotProduct(residuals))),
        jacobian.scalarMultiply(scale));
  }
}
