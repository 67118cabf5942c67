package dev.formiga.control.filter;

import java.util.Arrays;

/**
 * Exact weighted quantiles in linear time: a histogram finds the bin that holds each, and the
 * search goes on among that bin's values alone.
 */
final class Quantiles {
  private static final int BINS = 1024;

  private double[] values = new double[0];
  private double[] weights = new double[0];
  private final double[] outer = new double[BINS];
  private final double[] inner = new double[BINS];

  /** The bin in which the running weight reaches a level, and how much of it that bin must add. */
  record Place(int bin, double rest) {}

  /** Places a level in a histogram whose {@code last} bin has some weight. */
  static Place place(double[] mass, int last, double level) {
    double rest = level;
    int bin = 0;
    for (; bin < last && (mass[bin] < rest || mass[bin] == 0); bin++) rest -= mass[bin];
    return new Place(bin, rest);
  }

  /** For each level, the least of the first values at which the running weight reaches it. */
  double[] of(double[] x, double[] w, int count, double... levels) {
    if (values.length < count) {
      values = new double[x.length];
      weights = new double[x.length];
    }
    Histogram all = new Histogram(x, w, count, outer);
    double[] found = new double[levels.length];
    for (int k = 0; k < levels.length; k++) {
      Histogram part = all;
      double rest = levels[k];
      while (part.low < part.high) {
        Place place = place(part.mass, part.last, rest);
        rest = place.rest;
        part = new Histogram(values, weights, part.collect(place.bin, values, weights), inner);
      }
      found[k] = part.low;
    }
    return found;
  }

  /**
   * A histogram in which the least value falls in the first bin and the greatest in the last, so
   * that every round of the search discards some values.
   */
  private static final class Histogram {
    private final double[] x;
    private final double[] w;
    private final int count;
    private final double[] mass;
    private final int last;
    private final double low;
    private final double high;
    private final double scale;

    Histogram(double[] x, double[] w, int count, double[] mass) {
      double least = Double.POSITIVE_INFINITY;
      double most = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        if (x[i] < least && w[i] > 0) least = x[i];
        if (x[i] > most && w[i] > 0) most = x[i];
      }
      this.x = x;
      this.w = w;
      this.count = count;
      this.mass = mass;
      last = Math.min(BINS - 1, count);
      low = least;
      high = most - least < 1e-300 ? least : most;
      scale = (last + 0.5) / (high - low);
      if (low < high) fill();
    }

    private void fill() {
      Arrays.fill(mass, 0, last + 1, 0);
      for (int i = 0; i < count; i++) {
        if (w[i] > 0) mass[(int) ((x[i] - low) * scale)] += w[i];
      }
    }

    /** Copies a bin's values, which may overwrite this histogram's own, and counts them. */
    int collect(int bin, double[] values, double[] weights) {
      int found = 0;
      for (int i = 0; i < count; i++) {
        if ((int) ((x[i] - low) * scale) != bin || w[i] == 0) continue;
        values[found] = x[i];
        weights[found++] = w[i];
      }
      return found;
    }
  }
}
