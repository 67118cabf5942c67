package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;

/** A step's tangent at the estimate, which makes Kalman's filter the extended one. */
final class LinearizedStep implements LinearGaussianStep {
  private final DifferentiableStep step;
  private final double[] point;
  private final double[] jacobian;
  private final int n;

  LinearizedStep(StepEquations equations) {
    step = new DifferentiableStep(equations);
    point = new double[step.width() + 1];
    n = equations.states().dimension();
    jacobian = new double[n * step.width()];
  }

  @Override
  public void linearize(
      int t, double[] estimate, double[] actionMean, double[] actionStd, Matrices out) {
    int width = step.width();
    System.arraycopy(estimate, 0, point, 0, n);
    System.arraycopy(actionMean, 0, point, n, width - n);
    point[width] = t;
    int substeps = step.substepsAround(point, 1, DifferentiableStep.ACCURACY);
    step.linearize(point, substeps, out.mean().data, jacobian);
    if (substeps == 0) out.mean().fill(Double.NaN);
    out.q().setTo(step.noise(point, substeps).covariance());
    for (int v = 0; v < n; v++) {
      System.arraycopy(jacobian, v * width, out.a().data, v * n, n);
      for (int j = 0; j < width - n; j++)
        out.actionEffect().set(v, j, jacobian[v * width + n + j] * actionStd[j]);
    }
  }
}
