package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A step's tangent at the estimate, which makes Kalman's filter the extended one. Its normal noise
 * has the covariance of the plant's noise and random variables together.
 */
final class LinearizedStep implements LinearGaussianStep {
  /** In the widened step, an extreme outcome is at most this many stds from the mean. */
  private static final double STDS_OF_OUTCOME = 2;

  private final DifferentiableStep step;
  private final boolean isWidened;
  private final double[] point;
  private final double[] jacobian;
  private final int n;

  LinearizedStep(StepEquations equations) {
    this(new DifferentiableStep(equations), equations.states().dimension(), false);
  }

  private LinearizedStep(DifferentiableStep step, int n, boolean isWidened) {
    this.step = step;
    this.n = n;
    this.isWidened = isWidened;
    point = new double[step.width() + 1];
    jacobian = new double[n * step.width()];
  }

  @Override
  public Optional<LinearGaussianStep> widened() {
    return step.isRandom() && !isWidened
        ? Optional.of(new LinearizedStep(step.copy(), n, true))
        : Optional.empty();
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
    StepNoise noise = step.noise(point, substeps);
    out.q().setTo(noise.covariance());
    if (isWidened) {
      for (double[] deviation : noise.extremes()) {
        DMatrixRMaj d = DMatrixRMaj.wrap(n, 1, deviation);
        CommonOps_DDRM.multAddTransB(1 / (STDS_OF_OUTCOME * STDS_OF_OUTCOME), d, d, out.q());
      }
    }
    for (int v = 0; v < n; v++) {
      System.arraycopy(jacobian, v * width, out.a().data, v * n, n);
      for (int j = 0; j < width - n; j++)
        out.actionEffect().set(v, j, jacobian[v * width + n + j] * actionStd[j]);
    }
  }
}
