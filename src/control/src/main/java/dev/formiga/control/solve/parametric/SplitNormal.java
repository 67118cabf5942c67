package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;

/**
 * Normals with one std, each clamped to a range and split linearly between its points, as the
 * design model does with states, with the derivatives that a fit needs. On a periodic range they
 * are wrapped instead of clamped. It serves one thread.
 *
 * <p>The probability of a point above p_j is (G(p_j) − G(p_j+1))/h, where G(p) = E[(u − p)⁺] = (m −
 * p)⁺ + σ·ψ(|z|), with z = (m − p)/σ and ψ(z) = φ(z) − z·Φ(−z). Also ∂G/∂m = Φ(z) and ∂G/∂σ = φ(z).
 */
final class SplitNormal {
  /** As [j][i]: the probability of point j under normal i. */
  final double[][] probability;

  /** After {@link #differentiate}, ∂probability/∂m. */
  final double[][] byMean;

  /** After {@link #differentiate}, ∂probability/∂ln σ. */
  final double[][] byLogStd;

  private final Axis axis;

  // The means and the std, in spacings from the first point.
  private final double[] positions;
  private double width;

  private final double[] before;

  /** Room for {@code capacity} normals. */
  SplitNormal(Axis axis, int capacity) {
    this.axis = axis;
    probability = new double[axis.size()][capacity];
    byMean = new double[axis.size()][capacity];
    byLogStd = new double[axis.size()][capacity];
    positions = new double[capacity];
    before = new double[capacity];
  }

  /** Finds the probabilities of n normals. */
  void set(double[] means, double std, int n) {
    for (int i = 0; i < n; i++) positions[i] = (means[i] - axis.min()) / axis.spacing();
    width = std / axis.spacing();
    if (axis.isPeriodic()) {
      for (int j = 0; j < probability.length; j++) wrap(j, n);
      return;
    }
    for (int j = 0; j < probability.length; j++) writeLoss(j, probability[j], n);
    differenceTwice(probability, n);
    for (int j = 0; j < probability.length; j++)
      split(positions, probability.length - 1, j, probability[j], n);
  }

  /**
   * Sums a point's probability and its derivatives over all the whole turns that the normals reach.
   * A std of two turns is uniform to within rounding, so a larger one counts as that.
   */
  private void wrap(int point, int n) {
    int turn = probability.length;
    double std = Math.min(width, 2 * turn);
    double reach = NormalLoss.REACH * std + 1;
    for (int i = 0; i < n; i++) {
      double sum = 0;
      double meanSlope = 0;
      double stdSlope = 0;
      double lowest =
          positions[i] - point - turn * Math.floor((positions[i] - point + reach) / turn);
      for (int k = 0; k <= 2 * reach / turn; k++) {
        double offset = lowest + k * turn;
        sum += Math.max(0, 1 - Math.abs(offset));
        for (int side = -1; side <= 1; side++) {
          double weight = side == 0 ? -2 : 1; // a second difference of G
          double z = Math.abs(offset + side) / std;
          double loss = NormalLoss.at(z);
          double tail = NormalLoss.tail(z);
          sum += weight * std * loss;
          meanSlope += weight * (offset + side > 0 ? 1 - tail : tail);
          stdSlope += weight * std * (loss + z * tail);
        }
      }
      probability[point][i] = Math.max(0, sum);
      byMean[point][i] = meanSlope / axis.spacing();
      byLogStd[point][i] = stdSlope;
    }
  }

  private void writeLoss(int point, double[] out, int n) {
    double inverse = 1 / width;
    for (int i = 0; i < n; i++)
      out[i] = width * NormalLoss.at(Math.abs(positions[i] - point) * inverse);
  }

  /** Adds a point's share of each mean. Rounding may leave a sum below 0, which becomes 0. */
  private static void split(double[] positions, double last, double point, double[] sums, int n) {
    for (int i = 0; i < n; i++) {
      double gap = Math.abs(Math.max(0, Math.min(last, positions[i])) - point);
      sums[i] = Math.max(0, sums[i] + Math.max(0, 1 - gap));
    }
  }

  /** Finds the derivatives of the n normals that were last set. */
  void differentiate(int n) {
    if (axis.isPeriodic()) return; // They were found with the probabilities.
    for (int j = 0; j < probability.length; j++) slopes(j, byMean[j], byLogStd[j], n);
    differenceTwice(byMean, n);
    differenceTwice(byLogStd, n);
  }

  private void slopes(int point, double[] forMean, double[] forLogStd, int n) {
    double inverse = 1 / width;
    double perSpacing = 1 / axis.spacing();
    for (int i = 0; i < n; i++) {
      double z = Math.abs(positions[i] - point) * inverse;
      double tail = NormalLoss.tail(z);
      forMean[i] = (positions[i] > point ? 1 - tail : tail) * perSpacing;
      forLogStd[i] = width * (NormalLoss.at(z) + z * tail); // φ(z) = ψ(z) + z·Φ(−z)
    }
  }

  /** Turns a part of G at each point into its part of each point's probability. */
  private void differenceTwice(double[][] values, int n) {
    Arrays.fill(before, 0, n, 0);
    int last = values.length - 1;
    for (int j = 0; j < last; j++) difference(before, values[j], values[j + 1], n);
    System.arraycopy(before, 0, values[last], 0, n);
  }

  private static void difference(double[] before, double[] here, double[] next, int n) {
    for (int i = 0; i < n; i++) {
      double above = here[i] - next[i];
      here[i] = before[i] - above;
      before[i] = above;
    }
  }

  /**
   * Writes the probability of every combination of the parts' points, the first varying slowest, as
   * [u][i].
   */
  static void product(SplitNormal[] parts, double[][] law, int n) {
    Arrays.fill(law[0], 0, n, 1);
    int size = 1;
    for (SplitNormal part : parts) {
      int points = part.probability.length;
      // Going backwards, no combination of the earlier parts is overwritten before its last use.
      for (int u = size * points - 1; u >= 0; u--)
        Columns.multiply(law[u / points], part.probability[u % points], law[u], n);
      size *= points;
    }
  }
}
