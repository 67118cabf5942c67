package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Anderson's mixing of the last few iterates V, by their residuals r = T V − V. It finds the mix
 * whose residual would be nearest to a constant if T were linear:
 *
 * <pre>
 * γ = argmin ‖r − Σ γ_j Δr_j‖;   V ← V − Σ γ_j ΔV_j;   r ← r − Σ γ_j Δr_j
 * </pre>
 *
 * This cancels the few directions in which approximate steps go too far or not far enough.
 */
final class AndersonMixing {
  private static final int MEMORY = 10;

  /** The memory that it needs for each state. */
  static final double BYTES_PER_STATE = 8 * (2 * MEMORY + 3);

  /** This share of the diagonal is added to it, since the changes are nearly dependent. */
  private static final double RIDGE = 1e-10;

  private final double[][] residualChanges;
  private final double[][] valueChanges;
  private final double[][] gram = new double[MEMORY][MEMORY];

  /** The product of each change of r with the latest r. */
  private final double[] products = new double[MEMORY];

  // The latest r less its mean, and the latest V. Both are 0 where V is infinite.
  private final double[] residual;
  private final double[] latest;

  private int finiteStates;
  private int changes;

  AndersonMixing(int states) {
    residualChanges = new double[MEMORY][states];
    valueChanges = new double[MEMORY][states];
    residual = new double[states];
    latest = new double[states];
  }

  /** Replaces V and r with their mixes, apart from a constant. Infinite values stay as they are. */
  void mix(double[] value, double[] rate) {
    record(value, rate);
    double[] weights = weights();
    for (int j = 0; j < weights.length; j++) {
      Vectors.combine(value, -weights[j], valueChanges[j], value);
      Vectors.combine(rate, -weights[j], residualChanges[j], rate);
    }
  }

  private void record(double[] value, double[] rate) {
    double sum = 0;
    int finite = 0;
    for (double each : rate) {
      if (!Double.isFinite(each)) continue;
      sum += each;
      finite++;
    }
    double mean = sum / finite;
    int slot = changes % MEMORY;
    for (int x = 0; x < value.length; x++) {
      double centred = Double.isFinite(rate[x]) ? rate[x] - mean : 0;
      double present = Double.isFinite(rate[x]) ? value[x] : 0;
      residualChanges[slot][x] = centred - residual[x];
      valueChanges[slot][x] = present - latest[x];
      residual[x] = centred;
      latest[x] = present;
    }
    // Changes say nothing across a sweep in which more states turned out to be infeasible.
    changes = finite == finiteStates ? changes + 1 : 0;
    finiteStates = finite;
    Parallel.forEach(
        Math.min(changes, MEMORY),
        j -> {
          gram[j][slot] = Vectors.dot(residualChanges[j], residualChanges[slot]);
          gram[slot][j] = gram[j][slot];
          products[j] =
              j == slot ? Vectors.dot(residualChanges[j], residual) : products[j] + gram[j][slot];
        });
  }

  /** Solves the normal equations for γ. With no solution, nothing is mixed. */
  private double[] weights() {
    int count = Math.min(changes, MEMORY);
    if (count == 0) return new double[0];
    DMatrixRMaj system = new DMatrixRMaj(count, count);
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < count; j++) system.set(i, j, gram[i][j] * (i == j ? 1 + RIDGE : 1));
    }
    DMatrixRMaj weights = new DMatrixRMaj(count, 1);
    boolean solved =
        CommonOps_DDRM.solveSPD(
            system, DMatrixRMaj.wrap(count, 1, Arrays.copyOf(products, count)), weights);
    return solved && Vectors.isFinite(weights.data) ? weights.data : new double[0];
  }
}
