package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.numerics.SmallProducts;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepNoise;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * One step's normal law about a point, and what the linearized plant does under it.
 *
 * <p>With the ideal action's weight W = w/σ², and N agents that share the plant:
 *
 * <pre>
 * k = ū − K·x̄;   R = w·(W + (Q_uu − W)/N)⁻¹;   P' = (A + BK) P (A + BK)ᵀ + B R Bᵀ/N + noise
 * </pre>
 */
final class LocalLaw {
  /**
   * Q_uu may be indefinite in an action that is held at its limit. That action's precision then
   * gains this multiple of 1/scale² or more, so that its draw stays narrow.
   */
  private static final double LEAST_ADDED_PRECISION = 1e4;

  /** If even this multiple does not help, every action's precision gains. */
  private static final double MOST_ADDED_PRECISION = 1e12;

  final LocalModel model;
  final StepNoise noise;

  /** (A + BK)ᵀ. */
  final DMatrixRMaj closedLoop;

  /** B R Bᵀ/N + noise, which is the covariance that a step adds. */
  final DMatrixRMaj addedCovariance;

  /** What the draw and the plant's noise add to the expected cost, to second order. */
  final double costOfNoise;

  private final PathProblem problem;
  private final int n;
  private final int m;

  /** The Cholesky factor of R. */
  private final DMatrixRMaj root;

  /** Takes the plant's noise at the model's point. */
  LocalLaw(PathProblem problem, LocalModel model, StepNoise noise) {
    this.problem = problem;
    this.noise = noise;
    this.model = model;
    n = problem.states.dimension();
    m = problem.actions.dimension();
    DMatrixRMaj precision = drawPrecision();
    DMatrixRMaj fixed = problem.fixedCovariance;
    root =
        fixed == null
            ? drawRoot(precision)
            : MultivariateNormal.root(SimpleMatrix.wrap(fixed)).getDDRM();
    // The draw costs tr(precision·R)/2 − m/2 beside its logarithms, which is 0 for the best R.
    double costOfFixing = fixed == null ? 0 : costOfErrors(precision, fixed) - m / 2.0;
    double logWidth = problem.model.logActionWidth(model.point());
    costOfNoise =
        problem.effort * (logWidth - MultivariateNormal.logVolume(root) + costOfFixing)
            + costOfErrors(model.nextCurvature(), noise.covariance())
            + problem.model.stateWidths(model.point(), noise)
            - problem.varyingStds.countedTwice(model.point(), problem.effort);

    DMatrixRMaj transposed = CommonOps_DDRM.transpose(model.jacobian(), null);
    DMatrixRMaj input = CommonOps_DDRM.extract(transposed, n, n + m, 0, n);
    closedLoop = CommonOps_DDRM.extract(transposed, 0, n, 0, n);
    SmallProducts.add(model.gain(), input, closedLoop);
    DMatrixRMaj drawn = new DMatrixRMaj(m, n);
    SmallProducts.add(root, input, drawn);
    CommonOps_DDRM.scale(1 / Math.sqrt(problem.sharingAgents), drawn);
    addedCovariance = noise.covariance().copy();
    SmallProducts.addSymmetric(drawn, drawn, addedCovariance);
  }

  /** tr(V·P)/2, which errors of the covariance P add to a value that has the curvature V. */
  static double costOfErrors(DMatrixRMaj curvature, DMatrixRMaj covariance) {
    return Vectors.dot(curvature.data, covariance.data, covariance.getNumElements()) / 2;
  }

  /** The std of each variable of a covariance. */
  static double[] stds(DMatrixRMaj covariance) {
    double[] stds = new double[covariance.numRows];
    for (int v = 0; v < stds.length; v++) stds[v] = Math.sqrt(Math.max(0, covariance.get(v, v)));
    return stds;
  }

  /** MᵀPM + added, which is the covariance of Mᵀx plus an independent noise. */
  static DMatrixRMaj propagate(DMatrixRMaj covariance, DMatrixRMaj map, DMatrixRMaj added) {
    DMatrixRMaj carried = covariance.createLike();
    SmallProducts.add(covariance, map, carried);
    DMatrixRMaj next = added.copy();
    SmallProducts.addSymmetric(map, carried, next);
    return next;
  }

  /**
   * How runs scatter about the point, if their states have a covariance. The step is the thread's
   * own.
   */
  StepSpread spread(DMatrixRMaj covariance, DifferentiableStep step) {
    SimpleMatrix states = SimpleMatrix.wrap(covariance);
    SimpleMatrix gain = SimpleMatrix.wrap(model.gain());
    SimpleMatrix draws = SimpleMatrix.wrap(CommonOps_DDRM.multTransB(root, root, null));
    return new StepSpread(
        model.point(),
        StepSpread.ofPair(states, gain, draws),
        StepSpread.ofPair(states, gain, draws.divide(problem.sharingAgents)),
        SimpleMatrix.wrap(model.jacobian()),
        point -> step.noise(point, model.substeps()));
  }

  /** The std of an action's draw. */
  double drawStd(int action) {
    double variance = 0;
    for (int j = 0; j <= action; j++) variance += root.get(action, j) * root.get(action, j);
    return Math.sqrt(variance);
  }

  /** K, k and the root of R, as a {@code GaussianLaw} takes them. */
  double[] block() {
    int width = n + 1 + m;
    double[] block = new double[m * width];
    for (int i = 0; i < m; i++) {
      double offset = model.point()[n + i];
      for (int v = 0; v < n; v++) offset -= model.gain().get(i, v) * model.point()[v];
      System.arraycopy(model.gain().data, i * n, block, i * width, n);
      block[i * width + n] = offset;
      System.arraycopy(root.data, i * m, block, i * width + n + 1, m);
    }
    return block;
  }

  /** The inverse of the best R. */
  private DMatrixRMaj drawPrecision() {
    double agents = problem.sharingAgents;
    DMatrixRMaj precision = new DMatrixRMaj(m, m);
    CommonOps_DDRM.scale(1 / (agents * problem.effort), model.actionCurvature(), precision);
    problem.model.action().addPrecision(model.point(), 1 - 1 / agents, precision);
    return precision;
  }

  private DMatrixRMaj drawRoot(DMatrixRMaj precision) {
    DMatrixRMaj lower = new DMatrixRMaj(m, m);
    for (double added = LEAST_ADDED_PRECISION; !rootOfInverse(precision, lower); added *= 4) {
      for (int i = 0; i < m; i++) {
        if (problem.isAtLimit(model.point(), i) || added > MOST_ADDED_PRECISION)
          precision.add(i, i, added / (problem.scale[i] * problem.scale[i]));
      }
    }
    return lower;
  }

  /**
   * Writes the lower L with L Lᵀ = M⁻¹, and returns false unless M is positive definite. It is the
   * inverse transpose of M's own factor, if that is taken with the variables in reverse order.
   */
  private boolean rootOfInverse(DMatrixRMaj matrix, DMatrixRMaj lower) {
    DMatrixRMaj reversed = new DMatrixRMaj(m, m);
    for (int k = 0; k < m * m; k++) reversed.data[k] = matrix.data[m * m - 1 - k];
    if (!new CholeskyDecompositionInner_DDRM(true).decompose(reversed)) return false;
    TriangularSolver_DDRM.invertLower(reversed.data, m);
    for (int i = 0; i < m; i++) {
      for (int j = 0; j <= i; j++) lower.set(i, j, reversed.get(m - 1 - j, m - 1 - i));
    }
    return true;
  }
}
