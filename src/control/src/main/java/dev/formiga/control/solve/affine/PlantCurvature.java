package dev.formiga.control.solve.affine;

import dev.formiga.control.step.DifferentiableStep;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * What the plant's second derivatives add to the curvature of the cost: λ·∇²f, where λ is the slope
 * of the next state's value. Only the directions in which that curves upwards are kept. The others
 * can cancel nearly all of an action's curvature, and the law would then have a huge gain and wide
 * draws.
 */
final class PlantCurvature {
  /** A second derivative is the change in the first over this share of a range. */
  private static final double DIFFERENCE = 1e-7;

  private PlantCurvature() {}

  /** Adds it to a curvature over the state and the action, unless it is undefined at the point. */
  static void add(
      PathProblem problem,
      DifferentiableStep step,
      double[] point,
      int substeps,
      double[] valueSlope,
      DMatrixRMaj curvature) {
    int width = step.width();
    // Each variable is measured in its range, so that the directions do not depend on its unit.
    double[] ranges = new double[width];
    Arrays.setAll(ranges, problem::range);
    DMatrixRMaj here = slopes(step, point, substeps, valueSlope);
    DMatrixRMaj scaled = new DMatrixRMaj(width, width);
    for (int j = 0; j < width; j++) {
      double[] nearby = point.clone();
      nearby[j] += DIFFERENCE * ranges[j];
      DMatrixRMaj there = slopes(step, nearby, substeps, valueSlope);
      for (int k = 0; k < width; k++) {
        double half = (there.get(k) - here.get(k)) * ranges[k] / DIFFERENCE / 2;
        scaled.add(j, k, half);
        scaled.add(k, j, half);
      }
    }
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(width, true, true);
    if (MatrixFeatures_DDRM.hasUncountable(scaled) || !eigen.decompose(scaled)) return;
    for (int k = 0; k < width; k++) {
      DMatrixRMaj direction = eigen.getEigenVector(k).copy();
      CommonOps_DDRM.divideRows(ranges, direction);
      CommonOps_DDRM.multAddTransB(
          Math.max(0, eigen.getEigenvalue(k).real), direction, direction, curvature);
    }
  }

  /** λᵀF at a point. */
  private static DMatrixRMaj slopes(
      DifferentiableStep step, double[] point, int substeps, double[] valueSlope) {
    int n = valueSlope.length;
    DMatrixRMaj jacobian = new DMatrixRMaj(n, step.width());
    step.linearize(point, substeps, new double[n], jacobian.data);
    return CommonOps_DDRM.mult(DMatrixRMaj.wrap(1, n, valueSlope), jacobian, null);
  }
}
