package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Normals clamped to an axis and split linearly between its points. Each gives a <i>band</i>: a run
 * of probabilities on consecutive points. Equal normals share one band.
 *
 * <p>A point's weight is a second difference of E[(x' − p)⁺] = (m − p)⁺ + σ·ψ(|m − p|/σ), where ψ
 * is the {@link NormalLoss}. The first term splits the mean between two points; the second spreads
 * it.
 *
 * <p>On a periodic axis nothing is clamped: the normal is split on the unrolled line, and whole
 * turns are folded together. A band may run past the last point, and so into the next turn.
 */
final class Bands {
  /** Tails past this many std count as 0, so that a forbidden state can be out of reach. */
  static final double REACH = NormalLoss.REACH;

  /** Weights are stored in groups of this many, so each band is followed by up to three zeros. */
  static final int GROUP = 4;

  /**
   * A mean this many cells from a point counts as on it, so that rounding gives the neighbour no
   * weight.
   */
  private static final double SNAP = 1e-11;

  /** With a std of this many turns, a normal around a circle is uniform to within rounding. */
  private static final double UNIFORM_TURNS = 1.5;

  /** A weight below this adds no more than rounding to an entropy. */
  private static final double NEGLIGIBLE = 1e-16;

  final Axis axis;

  /** The band of each of the given normals. */
  final int[] bandOf;

  /** Band k covers width[k] points from first[k] on. */
  final int[] first;

  final int[] width;

  /** Where each band's weights start, once {@link #weights} has built them. */
  final int[] start;

  /** One past the last point that any band covers. On a circle it may exceed the axis's size. */
  final int extent;

  private final String place;
  private final double[] means;
  private final double[] stds;
  private volatile double @Nullable [] weights;
  private double @Nullable [] entropies;

  Bands(String place, Axis axis, double[] givenMeans, double[] givenStds) {
    this.place = place;
    this.axis = axis;
    bandOf = new int[givenMeans.length];
    int[] distinct = findDistinct(givenMeans, givenStds);
    means = new double[distinct.length];
    stds = new double[distinct.length];
    first = new int[distinct.length];
    width = new int[distinct.length];
    start = new int[distinct.length];
    int end = axis.size();
    for (int k = 0; k < distinct.length; k++) {
      means[k] = axis.wrap(givenMeans[distinct[k]]);
      stds[k] = givenStds[distinct[k]];
      int low = lowest(means[k], stds[k]);
      width[k] = Math.min(axis.size(), highest(means[k], stds[k]) - low + 1);
      first[k] = width[k] == axis.size() ? 0 : Math.floorMod(low, axis.size());
      end = Math.max(end, first[k] + width[k]);
    }
    extent = end;
  }

  /**
   * Fills {@link #bandOf} with the help of a hash table, and returns a normal of each band. Means
   * that differ only by rounding count as equal.
   */
  private int[] findDistinct(double[] givenMeans, double[] givenStds) {
    double resolution = axis.size() == 1 ? 0 : 10 / (SNAP * axis.spacing());
    int[] table = new int[Integer.highestOneBit(2 * givenMeans.length) * 2];
    int[] distinct = new int[givenMeans.length];
    int count = 0;
    for (int i = 0; i < givenMeans.length; i++) {
      double key = Math.rint(givenMeans[i] * resolution);
      long bits = Double.doubleToLongBits(key + 0.0) + 31 * Double.doubleToLongBits(givenStds[i]);
      int slot = (int) (((bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32) & (table.length - 1);
      for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
        int other = distinct[table[slot] - 1];
        if (Math.rint(givenMeans[other] * resolution) == key && givenStds[other] == givenStds[i])
          break;
      }
      if (table[slot] == 0) {
        distinct[count++] = i;
        table[slot] = count;
      }
      bandOf[i] = table[slot] - 1;
    }
    return Arrays.copyOf(distinct, count);
  }

  /** The number of bands. */
  int count() {
    return first.length;
  }

  /** The mean width of the given normals' bands. */
  double meanWidth() {
    long total = 0;
    for (int band : bandOf) total += width[band];
    return (double) total / bandOf.length;
  }

  /** The weights of all bands. They are built when first needed. */
  double[] weights() {
    double[] built = weights;
    return built != null ? built : weights(new int[0]);
  }

  /**
   * The weights of all bands. If they are not built yet, the listed bands are laid out in that
   * order, so that a pass that takes them in that order reads memory from start to end.
   */
  synchronized double[] weights(int[] order) {
    double[] known = weights;
    if (known != null) return known;
    double total = Arrays.stream(width).mapToLong(Bands::padded).sum();
    Limits.require(
        place, total, Limits.TRANSITIONS, "transition probabilities", "Use fewer points");
    Memory.requireMore(place, 8 * total + 8.0 * count(), "this plant");
    Arrays.fill(start, -1);
    for (int i = 0, used = 0; i < order.length + count(); i++) {
      int band = i < order.length ? order[i] : i - order.length;
      if (start[band] >= 0) continue;
      start[band] = used;
      used += padded(width[band]);
    }
    double[] built = new double[(int) total];
    Parallel.ranges(
        count(),
        512,
        (from, to) -> {
          for (int k = from; k < to; k++) fill(k, built);
        });
    weights = built;
    return built;
  }

  /** A width, rounded up to whole groups. */
  static int padded(int width) {
    return (width + GROUP - 1) & -GROUP;
  }

  /** The entropy of each band. */
  synchronized double[] entropies() {
    if (entropies != null) return entropies;
    double[] all = weights();
    double[] sums = new double[count()];
    Parallel.ranges(
        count(),
        512,
        (from, to) -> {
          for (int k = from; k < to; k++) sums[k] = entropy(all, start[k], start[k] + width[k]);
        });
    entropies = sums;
    return sums;
  }

  private static double entropy(double[] weights, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      if (weights[i] > NEGLIGIBLE) sum -= weights[i] * Math.log(weights[i]);
    }
    return sum;
  }

  /** The first point that a normal reaches. On a circle it may lie in an earlier turn. */
  private int lowest(double mean, double std) {
    if (isUniform(std)) return 0;
    int below = interval(mean - REACH * std);
    return std == 0 && shareAbove(below, mean) == 1 ? below + 1 : below;
  }

  /** The last point that a normal reaches. On a circle it may lie in a later turn. */
  private int highest(double mean, double std) {
    if (isUniform(std)) return axis.size() - 1;
    int below = interval(mean + REACH * std);
    return std == 0 && shareAbove(below, mean) == 0 ? below : below + 1;
  }

  private boolean isUniform(double std) {
    return axis.size() == 1
        || (axis.isPeriodic() && std >= UNIFORM_TURNS * (axis.max() - axis.min()));
  }

  /** The i for which points i and i + 1 enclose the value, or are the nearest two. */
  private int interval(double value) {
    if (axis.isPeriodic()) return (int) Math.floor((value - axis.min()) / axis.spacing());
    int nearest = axis.nearest(value);
    return Math.max(
        0, Math.min(axis.size() - 2, axis.value(nearest) > value ? nearest - 1 : nearest));
  }

  /** The share of a value that goes to the upper end of an interval. */
  private double shareAbove(int below, double value) {
    double share = (value - axis.value(below)) / (axis.value(below + 1) - axis.value(below));
    return share < SNAP ? 0 : share > 1 - SNAP ? 1 : share;
  }

  private void fill(int band, double[] out) {
    double mean = means[band];
    double std = stds[band];
    int end = start[band] + width[band];
    if (isUniform(std)) {
      Arrays.fill(out, start[band], end, 1.0 / axis.size());
      return;
    }
    int below = interval(mean);
    double share = shareAbove(below, mean);
    if (share < 1) out[position(band, below)] = 1 - share;
    if (share > 0) out[position(band, below + 1)] = share;
    if (std == 0) return;
    int low = lowest(mean, std);
    int high = highest(mean, std);
    int at = position(band, low);
    double perStd = 1 / std;
    double stdInCells = std / axis.spacing();
    double before = NormalLoss.at(Math.abs(mean - axis.value(low)) * perStd);
    double slopeBefore = 0;
    for (int i = low; i < high; i++) {
      double point = axis.value(i + 1);
      double after = NormalLoss.at(Math.abs(mean - point) * perStd);
      double slope =
          (after - before) * (axis.isRange() ? stdInCells : std / (point - axis.value(i)));
      out[at] += slope - slopeBefore;
      at = at + 1 < end ? at + 1 : start[band];
      before = after;
      slopeBefore = slope;
    }
    out[at] -= slopeBefore;
    for (int i = start[band]; i < end; i++) {
      if (!(out[i] >= 0)) out[i] = 0;
    }
  }

  /** Where a band keeps the weight of a point, which on a circle may lie in any turn. */
  private int position(int band, int point) {
    int offset = point - first[band];
    return start[band]
        + (offset >= 0 && offset < axis.size() ? offset : Math.floorMod(offset, axis.size()));
  }

  /** The weight that a band gives to a point. */
  double weight(int band, int point) {
    double[] all = weights();
    int at = position(band, point);
    return at < start[band] + width[band] ? all[at] : 0;
  }

  /** Copies a value for each point into an array that {@link #dot} can read. */
  double[] unroll(double[] values) {
    double[] line = Arrays.copyOf(values, extent + GROUP);
    System.arraycopy(values, 0, line, values.length, extent - values.length);
    return line;
  }

  /**
   * The expectation under a band of the values from {@code first} on. The values that meet the
   * zeros after the band must be finite.
   */
  static double dot(double[] weights, int start, int width, double[] values, int first) {
    int shift = first - start;
    int end = start + padded(width);
    double a = 0;
    double b = 0;
    int i = start;
    // The test for inequality keeps the JIT compiler from unrolling a loop that is this short.
    do {
      a += weights[i] * values[shift + i] + weights[i + 1] * values[shift + i + 1];
      b += weights[i + 2] * values[shift + i + 2] + weights[i + 3] * values[shift + i + 3];
      i += GROUP;
    } while (i != end);
    return a + b;
  }

  /** The adjoint of {@link #dot}: it adds a mass, spread by a band, to the sums. */
  static void spread(
      double[] weights, int start, int width, double mass, double[] sums, int first) {
    int shift = first - start;
    int end = start + padded(width);
    int i = start;
    do {
      sums[shift + i] += mass * weights[i];
      sums[shift + i + 1] += mass * weights[i + 1];
      sums[shift + i + 2] += mass * weights[i + 2];
      sums[shift + i + 3] += mass * weights[i + 3];
      i += GROUP;
    } while (i != end);
  }
}
