package dev.formiga.control.replan;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.ejml.simple.SimpleMatrix;

/**
 * Moves a fleet's spread to the nearest one, in divergence, that has the measured means. Each class
 * keeps its agents, and becomes
 *
 * <pre>
 * m ∝ m·exp(θ·g), where θ minimises Σ share·ln E[exp(θ·g)] − θ·means + ½·RIDGE·|θ|²
 * </pre>
 *
 * and each output g is scaled to a range of 1. The ridge gives an answer where outputs depend on
 * each other, or where the means cannot be met.
 */
final class Reweighting {
  private static final double RIDGE = 1e-6;

  /**
   * The most nats by which one output favours a state over another, so that a wrong reading empties
   * no state.
   */
  private static final double MAX_NATS = 8;

  private static final int MAX_ITERATIONS = 50;

  private final List<Part> parts;
  private final double[] means;

  /** One over each output's range, or 0 if it has one value or its reading is not believed. */
  private final double[] scales;

  /**
   * One class.
   *
   * @param share its share of all agents
   * @param masses a table, which is reweighted in place
   * @param values each output, as a table of the same shape
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Part(double share, double[][] masses, List<double[][]> values) {}

  private Reweighting(List<Part> parts, double[] means) {
    this.parts = parts;
    this.means = means;
    scales = new double[means.length];
    for (int k = 0; k < scales.length; k++) {
      DoubleSummaryStatistics all = new DoubleSummaryStatistics();
      for (Part part : parts)
        Arrays.stream(part.values.get(k)).flatMapToDouble(Arrays::stream).forEach(all);
      double range = all.getMax() - all.getMin();
      // A mean that is a whole range outside the output's values is in other units, or is a fault.
      boolean believed = means[k] >= all.getMin() - range && means[k] <= all.getMax() + range;
      scales[k] = range > 0 && believed ? 1 / range : 0;
    }
  }

  /** Reweights the parts to a mean over all agents for each output. */
  static void apply(List<Part> parts, double[] means) {
    new Reweighting(parts, means).run();
  }

  /**
   * Newton's method, with steps of at most one nat. An output that has reached its bound is held
   * there.
   */
  private void run() {
    int size = means.length;
    double[] theta = new double[size];
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      SimpleMatrix slope = new SimpleMatrix(theta).scale(RIDGE);
      SimpleMatrix curvature = SimpleMatrix.identity(size).scale(RIDGE);
      for (Part part : parts) addMoments(part, slope, curvature);
      for (int k = 0; k < size; k++) {
        if (Math.abs(theta[k]) < MAX_NATS || slope.get(k) * theta[k] > 0) continue;
        slope.set(k, 0);
        curvature.set(k, k, 1 / RIDGE);
      }
      SimpleMatrix step = curvature.solve(slope).negative();
      double longest = step.elementMaxAbs();
      if (!(longest > 1e-9)) return;
      double[] change = new double[size];
      for (int k = 0; k < size; k++) {
        change[k] =
            Vectors.clamp(theta[k] + step.get(k) / Math.max(1, longest), -MAX_NATS, MAX_NATS)
                - theta[k];
        theta[k] += change[k];
      }
      for (Part part : parts) tilt(part, change);
    }
  }

  /** Adds a class's mean of the scaled outputs, less the measured means, and their covariance. */
  private void addMoments(Part part, SimpleMatrix slope, SimpleMatrix curvature) {
    double[] own = new double[means.length];
    for (int k = 0; k < own.length; k++) {
      for (int row = 0; row < part.masses.length; row++)
        own[k] += Vectors.dot(part.masses[row], part.values.get(k)[row]);
      slope.set(k, slope.get(k) + part.share * (own[k] - means[k]) * scales[k]);
    }
    for (int k = 0; k < own.length; k++) {
      for (int j = 0; j < own.length; j++) {
        double sum = 0;
        for (int row = 0; row < part.masses.length; row++) {
          double[] masses = part.masses[row];
          double[] one = part.values.get(k)[row];
          double[] other = part.values.get(j)[row];
          for (int x = 0; x < masses.length; x++)
            sum += masses[x] * (one[x] - own[k]) * (other[x] - own[j]);
        }
        curvature.set(k, j, curvature.get(k, j) + part.share * sum * scales[k] * scales[j]);
      }
    }
  }

  private void tilt(Part part, double[] change) {
    double total = 0;
    for (int row = 0; row < part.masses.length; row++) {
      for (int x = 0; x < part.masses[row].length; x++) {
        double exponent = 0;
        for (int k = 0; k < change.length; k++)
          exponent +=
              change[k] * scales[k] * (part.values.get(k)[row][x] - part.values.get(k)[0][0]);
        part.masses[row][x] *= Math.exp(exponent);
        total += part.masses[row][x];
      }
    }
    for (double[] masses : part.masses) {
      for (int x = 0; total > 0 && x < masses.length; x++) masses[x] /= total;
    }
  }
}
