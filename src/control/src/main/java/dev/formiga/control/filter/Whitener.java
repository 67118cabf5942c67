package dev.formiga.control.filter;

import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.MultivariateNormal;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * Turns the values present in y = C x + e into independent ones with unit errors: with L Lᵀ their
 * noise, L⁻¹y = L⁻¹C x + L⁻¹e. The factor is kept while the same values are present.
 */
final class Whitener {
  private final Sensors.LinearChannel sensor;
  private final int first;
  private final boolean[] present;
  private DMatrixRMaj root = new DMatrixRMaj(0, 0);

  /** L⁻¹C. */
  DMatrixRMaj rows = new DMatrixRMaj(0, 0);

  /** L⁻¹y. */
  double[] values = new double[0];

  /** ln det L. */
  double logScale;

  /** For a sensor whose values start at index {@code first} of a reading. */
  Whitener(Sensors.LinearChannel sensor, int first) {
    this.sensor = sensor;
    this.first = first;
    this.present = new boolean[sensor.names().size()];
  }

  /** Whitens the values that are present in a reading. */
  void whiten(double[] reading) {
    boolean changed = false;
    for (int i = 0; i < present.length; i++) {
      changed |= present[i] == Double.isNaN(reading[first + i]);
      present[i] = !Double.isNaN(reading[first + i]);
    }
    if (changed) factor(IntStream.range(0, present.length).filter(i -> present[i]).toArray());
    for (int i = 0, k = 0; i < present.length; i++) {
      if (present[i]) values[k++] = reading[first + i];
    }
    TriangularSolver_DDRM.solveL(root.data, values, values.length);
  }

  private void factor(int[] kept) {
    int m = kept.length;
    values = new double[m];
    logScale = 0;
    if (m == 0) return;
    int[] all = IntStream.range(0, sensor.c().getNumCols()).toArray();
    root =
        MultivariateNormal.root(
                SimpleMatrix.wrap(
                    CommonOps_DDRM.extract(sensor.noise().getDDRM(), kept, m, kept, m, null)))
            .getDDRM();
    rows = CommonOps_DDRM.extract(sensor.c().getDDRM(), kept, m, all, all.length, null);
    TriangularSolver_DDRM.solveL(root.data, rows.data, m, all.length);
    logScale = MultivariateNormal.logVolume(root);
  }
}
