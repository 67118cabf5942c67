package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.numerics.SmallProducts;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.step.DifferentiableStep;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * The normal law about a locally optimal path, and what the plant's tangent predicts under it.
 *
 * <p>With the ideal action's weight W = w/σ², and N agents that share the plant:
 *
 * <pre>
 * k = ū − K·x̄;   R = w·(W + (Q_uu − W)/N)⁻¹;   P' = (A + BK) P (A + BK)ᵀ + B R Bᵀ/N + noise
 * </pre>
 */
final class LocalLaw {
  /** Each step's K, k and root of R, as a {@code GaussianLaw} takes them. */
  final List<double[]> blocks = new ArrayList<>();

  /** The std of each state variable at steps 0 to T. */
  final double[][] stateStds;

  /** The std of each action's draw at steps 0 to T − 1. */
  final double[][] drawStds;

  private final PathProblem problem;
  private final BackwardPass backward;
  private final double agents;
  private final int n;
  private final int m;
  private final CholeskyDecompositionInner_DDRM cholesky =
      new CholeskyDecompositionInner_DDRM(true);
  private DMatrixRMaj spread;
  private double cost;

  LocalLaw(PathProblem problem, PathSearch search, double agents) {
    this.problem = problem;
    this.agents = agents;
    backward = search.backward;
    n = problem.states.dimension();
    m = problem.actions.dimension();
    stateStds = new double[problem.horizon + 1][];
    drawStds = new double[problem.horizon][];
    spread = problem.initial.covariance().getDDRM();
    stateStds[0] = stds(spread);
    cost = search.cost() + costOfSpread(0, stateStds[0]);
    DifferentiableStep step = problem.step.copy();
    double[] noise = new double[n];
    for (int t = 0; t < problem.horizon; t++) {
      double[] point = search.path()[t];
      step.stds(point, noise);
      DMatrixRMaj root = drawRoot(t, point);
      blocks.add(block(backward.gains[t], point, root));
      spread = nextSpread(t, root, noise);
      stateStds[t + 1] = stds(spread);
      cost += costOfSpread(t + 1, noise) + AffineStageCost.widths(problem.ideals, t + 1, noise);
    }
  }

  /** The expected cost, to second order in the noise. */
  double cost() {
    return cost;
  }

  private static double[] stds(DMatrixRMaj covariance) {
    double[] stds = new double[covariance.numRows];
    for (int v = 0; v < stds.length; v++) stds[v] = Math.sqrt(Math.max(0, covariance.get(v, v)));
    return stds;
  }

  /** What independent normal errors in the state at a step add to the cost from there on. */
  private double costOfSpread(int t, double[] stds) {
    double sum = 0;
    for (int v = 0; v < n; v++) sum += backward.stateCurvatures[t][v] * stds[v] * stds[v] / 2;
    return sum;
  }

  /** The Cholesky factor of R. It also adds the draw's cost. */
  private DMatrixRMaj drawRoot(int t, double[] point) {
    DMatrixRMaj precision = new DMatrixRMaj(m, m);
    CommonOps_DDRM.scale(1 / (agents * problem.effort), backward.actionCurvatures[t], precision);
    for (int i = 0; i < m; i++) {
      double std = problem.ideals.action().std(i, t);
      precision.add(i, i, (1 - 1 / agents) / (std * std));
      cost += problem.effort * problem.ideals.action().logWidth(i, t);
    }
    DMatrixRMaj root = new DMatrixRMaj(m, m);
    // Q_uu may be indefinite in an action that is held at its limit. Its draw then stays narrow.
    for (double extra = 1e4; !rootOfInverse(precision, root); extra *= 4) {
      for (int i = 0; i < m; i++) {
        if (problem.isAtLimit(point, i) || extra > 1e12)
          precision.add(i, i, extra / (problem.scale[i] * problem.scale[i]));
      }
    }
    drawStds[t] = new double[m];
    for (int i = 0; i < m; i++) {
      for (int j = 0; j <= i; j++) drawStds[t][i] += root.get(i, j) * root.get(i, j);
      drawStds[t][i] = Math.sqrt(drawStds[t][i]);
    }
    cost -= problem.effort * MultivariateNormal.logVolume(root);
    return root;
  }

  /**
   * Writes the lower L with L Lᵀ = M⁻¹, and returns false unless M is positive definite. It is the
   * inverse transpose of M's own factor, if that is taken with the variables in reverse order.
   */
  private boolean rootOfInverse(DMatrixRMaj matrix, DMatrixRMaj root) {
    DMatrixRMaj reversed = new DMatrixRMaj(m, m);
    for (int k = 0; k < m * m; k++) reversed.data[k] = matrix.data[m * m - 1 - k];
    if (!cholesky.decompose(reversed)) return false;
    TriangularSolver_DDRM.invertLower(reversed.data, m);
    for (int i = 0; i < m; i++) {
      for (int j = 0; j <= i; j++) root.set(i, j, reversed.get(m - 1 - j, m - 1 - i));
    }
    return true;
  }

  private double[] block(DMatrixRMaj gain, double[] point, DMatrixRMaj root) {
    int width = n + 1 + m;
    double[] block = new double[m * width];
    for (int i = 0; i < m; i++) {
      double offset = point[n + i];
      for (int v = 0; v < n; v++) offset -= gain.get(i, v) * point[v];
      System.arraycopy(gain.data, i * n, block, i * width, n);
      block[i * width + n] = offset;
      System.arraycopy(root.data, i * m, block, i * width + n + 1, m);
    }
    return block;
  }

  private DMatrixRMaj nextSpread(int t, DMatrixRMaj root, double[] noise) {
    DMatrixRMaj transposed = CommonOps_DDRM.transpose(backward.tangents[t], null);
    DMatrixRMaj input = CommonOps_DDRM.extract(transposed, n, n + m, 0, n);
    DMatrixRMaj loop = CommonOps_DDRM.extract(transposed, 0, n, 0, n);
    SmallProducts.add(backward.gains[t], input, loop);
    DMatrixRMaj carried = new DMatrixRMaj(n, n);
    SmallProducts.add(spread, loop, carried);
    DMatrixRMaj drawn = new DMatrixRMaj(m, n);
    SmallProducts.add(root, input, drawn);
    CommonOps_DDRM.scale(1 / Math.sqrt(agents), drawn);
    DMatrixRMaj next = new DMatrixRMaj(n, n);
    for (int v = 0; v < n; v++) next.set(v, v, noise[v] * noise[v]);
    SmallProducts.addSymmetric(loop, carried, next);
    SmallProducts.addSymmetric(drawn, drawn, next);
    return next;
  }
}
