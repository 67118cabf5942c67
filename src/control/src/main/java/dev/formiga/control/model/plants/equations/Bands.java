package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import org.apache.commons.numbers.gamma.Erfc;

/**
 * Normals clamped to an axis and split linearly between its points, each as a run of probabilities.
 *
 * <p>A point's weight is a second difference of E[(x' − p)⁺] = (m − p)⁺ + σ·ψ(|m − p|/σ), where
 * ψ(z) = φ(z) − z·Φ(−z). The first term splits the mean between two points; the second spreads it.
 *
 * <p>On a periodic axis nothing is clamped: the normal is split on the unrolled line, and whole
 * turns are folded together. A band that crosses the end of the range holds every point.
 */
final class Bands {
  /** Tails past this many std count as 0, so that a forbidden state can be out of reach. */
  static final double REACH = 8;

  /**
   * A mean this many cells from a point counts as on it, so that rounding gives the neighbour no
   * weight.
   */
  private static final double SNAP = 1e-11;

  /** With a std of this many turns, a normal around a circle is uniform to within rounding. */
  private static final double UNIFORM_TURNS = 1.5;

  /** Band k covers the points from first[k] on, with the weights from start[k] to start[k + 1]. */
  final int[] first;

  final int[] start;
  final double[] weights;
  final double[] entropy;

  final Axis axis;

  Bands(String place, Axis axis, double[] means, double[] stds) {
    this.axis = axis;
    first = new int[means.length];
    start = new int[means.length + 1];
    long total = 0;
    for (int k = 0; k < means.length; k++) {
      int low = lowest(axis.wrap(means[k]), stds[k]);
      int high = highest(axis.wrap(means[k]), stds[k]);
      boolean folded = low < 0 || high >= axis.size();
      first[k] = folded ? 0 : low;
      total += folded ? axis.size() : high - low + 1;
      start[k + 1] = (int) total;
    }
    Limits.require(
        place, (double) total, Limits.TRANSITIONS, "transition probabilities", "Use fewer points");
    Memory.requireMore(place, 8.0 * total + 8.0 * means.length, "this plant");
    weights = new double[(int) total];
    entropy = new double[means.length];
    Parallel.ranges(
        means.length,
        512,
        (from, to) -> {
          for (int k = from; k < to; k++) fill(k, axis.wrap(means[k]), stds[k]);
        });
  }

  /** The first point that a normal reaches. On a circle it may lie in an earlier turn. */
  private int lowest(double mean, double std) {
    return isUniform(std) ? 0 : interval(mean - REACH * std);
  }

  /** The last point that a normal reaches. On a circle it may lie in a later turn. */
  private int highest(double mean, double std) {
    return isUniform(std) || axis.size() == 1 ? axis.size() - 1 : interval(mean + REACH * std) + 1;
  }

  private boolean isUniform(double std) {
    return axis.isPeriodic() && std >= UNIFORM_TURNS * (axis.max() - axis.min());
  }

  /** The i for which points i and i + 1 enclose the value, or are the nearest two. */
  private int interval(double value) {
    if (axis.isPeriodic()) return (int) Math.floor((value - axis.min()) / axis.spacing());
    int nearest = axis.nearest(value);
    return Math.max(
        0, Math.min(axis.size() - 2, axis.value(nearest) > value ? nearest - 1 : nearest));
  }

  private void fill(int band, double mean, double std) {
    if (axis.size() == 1 || isUniform(std)) {
      Arrays.fill(weights, start[band], start[band + 1], 1.0 / axis.size());
      entropy[band] = Math.log(axis.size());
      return;
    }
    int below = interval(mean);
    double share = (mean - axis.value(below)) / (axis.value(below + 1) - axis.value(below));
    share = share < SNAP ? 0 : share > 1 - SNAP ? 1 : share;
    weights[place(band, below)] = 1 - share;
    weights[place(band, below + 1)] = share;
    int low = lowest(mean, std);
    int high = highest(mean, std);
    double before = spreadTerm(mean - axis.value(low), std);
    for (int i = low; std > 0 && i < high; i++) {
      double after = spreadTerm(mean - axis.value(i + 1), std);
      double slope = (after - before) / (axis.value(i + 1) - axis.value(i));
      weights[place(band, i)] += slope;
      weights[place(band, i + 1)] -= slope;
      before = after;
    }
    for (int i = start[band]; i < start[band + 1]; i++) {
      if (weights[i] > 0) entropy[band] -= weights[i] * Math.log(weights[i]);
      else weights[i] = 0;
    }
  }

  /** Where a band keeps the weight of a point, which on a circle may lie in any turn. */
  private int place(int band, int point) {
    return start[band]
        - first[band]
        + (axis.isPeriodic() ? Math.floorMod(point, axis.size()) : point);
  }

  private static double spreadTerm(double gap, double std) {
    double z = Math.abs(gap) / std;
    if (!(z < REACH)) return 0;
    return std
        * (Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) - z * Erfc.value(z / Math.sqrt(2)) / 2);
  }

  /** The expectation under a band of the values from {@code offset} on. */
  double dot(int band, double[] values, int offset) {
    int shift = offset + first[band] - start[band];
    int i = start[band];
    int end = start[band + 1];
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    for (; i < end - 3; i += 4) { // four sums, so that none waits for the one before
      a += weights[i] * values[shift + i];
      b += weights[i + 1] * values[shift + i + 1];
      c += weights[i + 2] * values[shift + i + 2];
      d += weights[i + 3] * values[shift + i + 3];
    }
    for (; i < end; i++) a += weights[i] * values[shift + i];
    return (a + b) + (c + d);
  }
}
