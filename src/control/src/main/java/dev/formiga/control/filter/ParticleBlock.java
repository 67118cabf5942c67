package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some weighted points, and their sums. Weights here are w = exp(logWeight − level). */
final class ParticleBlock {
  /** A state this large has diverged, and its square would overflow. */
  private static final double MAX_STATE = 1e150;

  /** With a total weight above this, the pivot weighs so little that the sums lose precision. */
  private static final double MAX_MASS = 1e6;

  /** The index of its first point in the whole set. */
  final int first;

  final Points points;

  double[] logWeights;

  // The log weights before the step's reading are prior − shift.
  private double[] prior;
  private double shift;

  /** A point whose weight is not negligible. Its log weight is the level. */
  private int pivot;

  /** The weights of the last sums, which are kept only once someone has asked for them. */
  private double @Nullable [] kept;

  double level;
  double mass;
  double squares;
  final double[] mean;

  /** Σ w·(x − mean)², by variable. */
  final double[] scatter;

  /** How many points have lost their weight because an expression was undefined there. */
  long dropped;

  ParticleBlock(int first, int dimension, int count) {
    this.first = first;
    points = new Points(dimension, count);
    prior = new double[count];
    logWeights = new double[count];
    mean = new double[dimension];
    scatter = new double[dimension];
  }

  int count() {
    return points.count();
  }

  /** Normalizes the log weights by the whole set's mass, and makes them the next step's prior. */
  void carry(double logMass) {
    double[] old = prior;
    prior = logWeights;
    logWeights = old;
    shift = logMass;
  }

  /** Sets the log weights to the prior. */
  void reset() {
    Columns.affine(1, prior, -shift, logWeights, count());
  }

  /** Writes exp(logWeight − unit). */
  void weights(double unit, double[] out) {
    Columns.weights(logWeights, unit, out, count());
  }

  /** The weights, of a block that has some. From the first call on, the sums leave them here. */
  double[] keptWeights() {
    if (kept == null) {
      kept = new double[count()];
      weights(level, kept);
    }
    return kept;
  }

  /** Computes the sums. The last pivot usually still has enough weight, which saves a search. */
  void summarize(double[] scratch) {
    double[] w = kept == null ? scratch : kept;
    if (sum(w) && mass < MAX_MASS) return;
    pivot = heaviest();
    if (sum(w)) return;
    dropUndefined();
    pivot = heaviest();
    sum(w);
  }

  /** Returns whether there is any weight, and the sums are finite. */
  private boolean sum(double[] w) {
    level = logWeights[pivot];
    mass = 0;
    if (level == Double.NEGATIVE_INFINITY) return false;
    weights(level, w);
    boolean finite = true;
    for (int v = 0; v < mean.length; v++) {
      moments(v, points.state[v], w);
      finite &= Double.isFinite(scatter[v]) && Math.abs(mean[v]) < MAX_STATE;
    }
    return finite;
  }

  /** The point of greatest weight. */
  int heaviest() {
    int best = pivot;
    for (int i = 0; i < logWeights.length; i++) {
      if (logWeights[i] > logWeights[best]) best = i;
    }
    return best;
  }

  /** Sums about the pivot, so that a large mean does not swamp a small spread. */
  private void moments(int v, double[] x, double[] w) {
    double centre = x[pivot];
    double total = 0;
    double totalSquares = 0;
    double linear = 0;
    double quadratic = 0;
    for (int i = 0; i < x.length; i++) {
      double d = x[i] - centre;
      double moment = w[i] * d;
      total += w[i];
      totalSquares += w[i] * w[i];
      linear += moment;
      quadratic += moment * d;
    }
    mass = total;
    squares = totalSquares;
    mean[v] = centre + linear / total;
    scatter[v] = Math.max(0, quadratic - linear * (linear / total));
  }

  private void dropUndefined() {
    for (int i = 0; i < count(); i++) {
      boolean defined = logWeights[i] < Double.POSITIVE_INFINITY;
      for (double[] column : points.state) {
        if (Math.abs(column[i]) < MAX_STATE) continue;
        defined = false;
        column[i] = 0;
        if (prior[i] > Double.NEGATIVE_INFINITY) dropped++;
        prior[i] = Double.NEGATIVE_INFINITY;
      }
      if (defined) continue;
      if (prior[i] > Double.NEGATIVE_INFINITY) dropped++;
      logWeights[i] = Double.NEGATIVE_INFINITY;
    }
  }

  /** Gives each point the prior weight 1/total. */
  void resetToUniformPrior(int total) {
    Arrays.fill(prior, 0);
    shift = Math.log(total);
  }
}
