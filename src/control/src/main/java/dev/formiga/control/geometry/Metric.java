package dev.formiga.control.geometry;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * A Fisher metric G over a few parameters, factored so that it turns gradients into natural ones.
 * It may be singular, as when two features say the same: a small ridge then shares the step between
 * them. It is scaled to a unit diagonal first, so the parameters' units do not matter.
 */
public final class Metric {
  private static final double RIDGE = 1e-13;

  private final double[] scale;
  private final LinearSolverDense<DMatrixRMaj> solver;

  /** Factors a positive semidefinite matrix, of which it reads the lower triangle. */
  public Metric(double[][] g) {
    int n = g.length;
    scale = new double[n];
    Arrays.setAll(scale, i -> g[i][i] > Double.MIN_NORMAL ? 1 / Math.sqrt(g[i][i]) : 0);
    solver = LinearSolverFactory_DDRM.chol(n);
    for (double ridge = RIDGE; !solver.setA(scaled(g, ridge)); ridge *= 100) {
      if (ridge > 1) throw new IllegalArgumentException("the metric is not positive semidefinite");
    }
  }

  private DMatrixRMaj scaled(double[][] g, double ridge) {
    DMatrixRMaj scaled = new DMatrixRMaj(g.length, g.length);
    for (int i = 0; i < g.length; i++) {
      for (int j = 0; j < i; j++) {
        scaled.set(i, j, g[i][j] * scale[i] * scale[j]);
        scaled.set(j, i, scaled.get(i, j));
      }
      scaled.set(i, i, 1 + ridge);
    }
    return scaled;
  }

  /** G⁻¹·gradient. It is 0 for a parameter that changes nothing. */
  public double[] solve(double[] gradient) {
    Simplex.requireLength(gradient, scale.length);
    DMatrixRMaj given = new DMatrixRMaj(scale.length, 1);
    DMatrixRMaj solved = new DMatrixRMaj(scale.length, 1);
    Arrays.setAll(given.data, i -> gradient[i] * scale[i]);
    solver.solve(given, solved);
    Arrays.setAll(solved.data, i -> solved.data[i] * scale[i]);
    return solved.data;
  }
}
