package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.numerics.SmallProducts;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.step.DifferentiableStep;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/**
 * The Riccati recursion about a path, for the plant's Jacobian F and the costs' expansion l. With
 * the next step's value v'ᵀδx + ½·δxᵀV'δx:
 *
 * <pre>
 * q = ∇l + Fᵀv';   Q = ∇²l + FᵀV'F;   δu = d + K·δx
 * </pre>
 *
 * The change d minimises the quadratic within the actions' limits. K is −Q_uu⁻¹Q_ux for the actions
 * that d leaves free, and 0 for the others. An instance serves one thread.
 */
final class BackwardPass {
  /** With this many entries of jacobians over all substeps, sharing them out pays. */
  private static final double SHARED_WORK = 1e5;

  // By step: F, d, K and Q_uu, and V, which also exists at step T.
  private final DMatrixRMaj[] jacobians;
  final double[][] changes;
  final DMatrixRMaj[] gains;
  private final DMatrixRMaj[] actionCurvatures;
  final DMatrixRMaj[] stateCurvatures;

  /** Whether Q includes the {@link PlantCurvature}, which takes one more F for each variable. */
  boolean includesPlantCurvature;

  private final PathProblem problem;
  private final DifferentiableStep step;
  private final QuadraticCost runningCost;
  private final QuadraticCost finalCost;
  private final BoundedQuadratic quadratic;
  private final int[] substeps;
  private final int n;
  private final int m;

  /** By step, how far the plant's move ends from the path's next state. */
  private final double[][] defects;

  // v and V, q and Q.
  private final double[] valueSlope;
  private final DMatrixRMaj value;
  private final double[] slope;
  private final DMatrixRMaj curvature;

  // V'F, −Q_uu⁻¹, Q_ux, Q_ux − D·K, and a vector over the actions.
  private final DMatrixRMaj valueTimesJacobian;
  private final DMatrixRMaj response;
  private final DMatrixRMaj cross;
  private final DMatrixRMaj residual;
  private final double[] column;

  /** Takes the array in which the caller keeps the substeps of each step. */
  BackwardPass(PathProblem problem, int[] substeps) {
    this.substeps = substeps;
    this.problem = problem;
    step = problem.step.copy();
    runningCost = new QuadraticCost(problem.runningCost);
    finalCost = new QuadraticCost(problem.finalCost);
    n = problem.states.dimension();
    m = problem.actions.dimension();
    jacobians = matrices(n, n + m);
    changes = new double[problem.horizon][m];
    gains = matrices(m, n);
    actionCurvatures = matrices(m, m);
    stateCurvatures = new DMatrixRMaj[problem.horizon + 1];
    Arrays.setAll(stateCurvatures, t -> new DMatrixRMaj(n, n));
    defects = new double[problem.horizon][n];
    quadratic = new BoundedQuadratic(m);
    valueSlope = new double[n];
    value = new DMatrixRMaj(n, n);
    slope = new double[n + m];
    curvature = new DMatrixRMaj(n + m, n + m);
    valueTimesJacobian = new DMatrixRMaj(n, n + m);
    response = new DMatrixRMaj(m, m);
    cross = new DMatrixRMaj(m, n);
    residual = new DMatrixRMaj(m, n);
    column = new double[m];
  }

  private DMatrixRMaj[] matrices(int rows, int columns) {
    DMatrixRMaj[] matrices = new DMatrixRMaj[problem.horizon];
    for (int t = 0; t < matrices.length; t++) matrices[t] = new DMatrixRMaj(rows, columns);
    return matrices;
  }

  /** Takes the plant's Jacobian at each point of a path, which need not follow the plant. */
  void linearize(double[][] path) {
    double work = 0;
    for (int count : substeps) work += (double) count * n * (n + m);
    if (work < SHARED_WORK) linearize(step, path, 0, jacobians.length);
    else
      Parallel.ranges(
          jacobians.length,
          1 + jacobians.length / (2 * Parallel.threads()),
          (from, to) -> linearize(problem.step.copy(), path, from, to));
  }

  private void linearize(DifferentiableStep own, double[][] path, int from, int to) {
    for (int t = from; t < to; t++) {
      own.linearize(path[t], substeps[t], defects[t], jacobians[t].data);
      for (int v = 0; v < n; v++)
        defects[t][v] = problem.states.difference(v, defects[t][v], path[t + 1][v]);
    }
  }

  /**
   * Runs the recursion about the path that was last linearized.
   *
   * @param damping what is added to Q_uu, as a multiple of effort/scale² for each action
   * @return the fall in J that the changes promise, or NaN if the damping is too little
   */
  double run(double[][] path, double damping) {
    finalCost.expand(path[problem.horizon], valueSlope, value);
    stateCurvatures[problem.horizon].setTo(value);
    double promised = 0;
    for (int t = problem.horizon - 1; t >= 0; t--) {
      expand(t, path[t]);
      if (!chooseChange(t, path[t], damping)) return Double.NaN;
      chooseGain(gains[t]);
      promised += updateSlope(t);
      updateCurvature(t, damping);
      stateCurvatures[t].setTo(value);
    }
    return Double.isFinite(promised) ? Math.max(0, promised) : Double.NaN;
  }

  /** What the last run found at a step, about that step's point. */
  LocalModel modelAt(int t, double[] point) {
    return new LocalModel(
        point, jacobians[t], gains[t], actionCurvatures[t], substeps[t], stateCurvatures[t + 1]);
  }

  /** Computes q and Q. */
  private void expand(int t, double[] point) {
    runningCost.expand(point, slope, curvature);
    for (int v = 0; v < n; v++) addRow(defects[t][v], value, v, valueSlope);
    for (int v = 0; v < n; v++) addRow(valueSlope[v], jacobians[t], v, slope);
    if (includesPlantCurvature)
      PlantCurvature.add(problem, step, point, substeps[t], valueSlope, curvature);
    valueTimesJacobian.zero();
    SmallProducts.add(value, jacobians[t], valueTimesJacobian);
    SmallProducts.addSymmetric(jacobians[t], valueTimesJacobian, curvature);
    for (int i = 0; i < m; i++) {
      System.arraycopy(curvature.data, (n + i) * (n + m), cross.data, i * n, n);
      System.arraycopy(curvature.data, (n + i) * (n + m) + n, actionCurvatures[t].data, i * m, m);
    }
  }

  private static void addRow(double weight, DMatrixRMaj matrix, int row, double[] sum) {
    if (weight == 0) return;
    for (int j = 0; j < sum.length; j++) sum[j] += weight * matrix.data[row * sum.length + j];
  }

  private boolean chooseChange(int t, double[] point, double damping) {
    System.arraycopy(actionCurvatures[t].data, 0, quadratic.curvature.data, 0, m * m);
    for (int i = 0; i < m; i++) {
      quadratic.curvature.data[i * m + i] += added(i, damping);
      quadratic.slope[i] = slope[n + i];
      quadratic.least[i] = problem.low[i] - point[n + i];
      quadratic.most[i] = problem.high[i] - point[n + i];
    }
    return quadratic.solve(changes[t]);
  }

  private void chooseGain(DMatrixRMaj gain) {
    quadratic.response(response);
    gain.zero();
    SmallProducts.add(response, cross, gain);
  }

  /** Computes v = q_x + Q_xu·d + Kᵀ(q_u + Q_uu·d), and returns the fall that d promises. */
  private double updateSlope(int t) {
    double[] change = changes[t];
    Arrays.fill(column, 0);
    for (int i = 0; i < m; i++) addRow(change[i], actionCurvatures[t], i, column);
    System.arraycopy(slope, 0, valueSlope, 0, n);
    double fall = 0;
    for (int i = 0; i < m; i++) {
      fall -= change[i] * (slope[n + i] + column[i] / 2);
      addRow(change[i], cross, i, valueSlope);
      addRow(slope[n + i] + column[i], gains[t], i, valueSlope);
    }
    return fall;
  }

  /**
   * Computes V = Q_xx + Kᵀ(Q_uu·K + Q_ux) + Q_xu·K. With the damping D, the bracket is −D·K for the
   * free actions, and K is 0 for the others.
   */
  private void updateCurvature(int t, double damping) {
    for (int i = 0; i < m; i++) {
      double added = added(i, damping);
      for (int at = i * n; at < (i + 1) * n; at++)
        residual.data[at] = cross.data[at] - added * gains[t].data[at];
    }
    for (int v = 0; v < n; v++) System.arraycopy(curvature.data, v * (n + m), value.data, v * n, n);
    SmallProducts.addSymmetric(residual, gains[t], value);
  }

  /** What a damping adds to an action's entry of Q_uu. */
  private double added(int action, double damping) {
    return damping * problem.effort / (problem.scale[action] * problem.scale[action]);
  }
}
