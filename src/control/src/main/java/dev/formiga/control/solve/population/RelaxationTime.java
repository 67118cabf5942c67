package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * The steps in which an upset of a fleet's spread fades by a factor e: 1/(1 − |λ₂|) of the closed
 * loop P. Arnoldi's method finds the largest eigenvalues of a power of P, on changes of the spread
 * that move no agent between regions that are closed to each other. The power grows until the
 * estimate settles.
 */
public final class RelaxationTime {
  /** The result for an upset that never fades, such as one that goes round a ring. */
  public static final double NEVER = 1e9;

  private static final int DIRECTIONS = 40;
  private static final double MAX_WORK = 1e9;

  private final PricedPlan.ClassStep step;
  private final double[][] mass;

  private RelaxationTime(PricedPlan.ClassStep step) {
    this.step = step;
    mass = new double[step.law().length][step.marginal().length];
  }

  /** The time for a class whose law at this step runs for ever. */
  static double of(PricedPlan.ClassStep step) {
    RelaxationTime loop = new RelaxationTime(step);
    int states = step.marginal().length;
    double work = DIRECTIONS * step.kernel().workPerPair() * states * step.law().length;
    double[] upset = loop.upset();
    double before = Double.NaN;
    for (int power = 1; ; power *= 4) {
      double time = Math.min(NEVER, 1 / Math.max(0, 1 - loop.largestModulus(upset, power)));
      boolean settled = Math.abs(time - before) <= 0.01 * time && time < NEVER;
      if (settled || states <= DIRECTIONS || 4 * work * power > MAX_WORK) return time;
      before = time;
      upset = loop.advance(upset, power);
    }
  }

  /** The change over one step of a random spread on the states that have a law. */
  private double[] upset() {
    double[] spread = advance(new SplittableRandom(1).doubles(mass[0].length).toArray(), 1);
    Vectors.combine(spread, -1, advance(spread, 1), spread);
    return spread;
  }

  private double[] advance(double[] measure, int steps) {
    double[] moved = measure.clone();
    for (int i = 0; i < steps; i++) step.kernel().advance(step.law(), moved, mass, moved);
    return moved;
  }

  private double largestModulus(double[] start, int power) {
    DMatrixRMaj hessenberg = new DMatrixRMaj(DIRECTIONS + 1, DIRECTIONS);
    List<double[]> basis = new ArrayList<>();
    double[] next = start;
    for (double length = Vectors.norm(next); basis.size() < DIRECTIONS && length > 1e-9; ) {
      int k = basis.size();
      double[] unit = new double[next.length];
      Vectors.combine(unit, 1 / length, next, unit);
      basis.add(unit);
      next = advance(unit, power);
      // A second round removes what rounding has left of the earlier directions.
      for (int j = 0; j < 2 * (k + 1); j++) {
        double part = Vectors.dot(basis.get(j % (k + 1)), next);
        hessenberg.add(j % (k + 1), k, part);
        Vectors.combine(next, -part, basis.get(j % (k + 1)), next);
      }
      length = Vectors.norm(next);
      hessenberg.set(k + 1, k, length);
    }
    int size = basis.size();
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, false, false);
    if (size == 0 || !eigen.decompose(CommonOps_DDRM.extract(hessenberg, 0, size, 0, size)))
      return 0;
    double largest = 0;
    for (int i = 0; i < size; i++) {
      double real = eigen.getEigenvalue(i).real;
      double imaginary = eigen.getEigenvalue(i).imaginary;
      // Rounding can bring back the eigenvalue 1 of the long-run spread itself.
      if (Math.hypot(real - 1, imaginary) > 1e-11 * power)
        largest = Math.max(largest, Math.hypot(real, imaginary));
    }
    return Math.pow(largest, 1.0 / power);
  }
}
