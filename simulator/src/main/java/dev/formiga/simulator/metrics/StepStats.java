package dev.formiga.simulator.metrics;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The weight, sum, sum of squares and extremes of each channel's values. */
public final class StepStats {
  private static final int WEIGHT = 0;
  private static final int SUM = 1;
  private static final int SQUARES = 2;
  private static final int MIN = 3;
  private static final int MAX = 4;
  private static final int WIDTH = 5;

  private final double[] cells;

  StepStats(int channels) {
    cells = new double[channels * WIDTH];
  }

  public void add(int channel, double value, double weight) {
    add(channel * WIDTH, weight, weight * value, weight * value * value, value, value);
  }

  /** Adds the first values, less the centre. With no weights, each counts once. */
  void addAll(int channel, double[] values, double @Nullable [] weights, int count, double centre) {
    if (weights == null) addUnweighted(channel, values, count, centre);
    else addWeighted(channel, values, weights, count, centre);
  }

  /** Takes the values in pairs, which halves the additions that must wait for one another. */
  private void addUnweighted(int channel, double[] values, int count, double centre) {
    double sum = 0;
    double squares = 0;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 1; i < count; i += 2) {
      double a = values[i - 1] - centre;
      double b = values[i] - centre;
      sum += a + b;
      squares += a * a + b * b;
      if (a < min) min = a;
      if (b < min) min = b;
      if (a > max) max = a;
      if (b > max) max = b;
    }
    add(channel * WIDTH, count - count % 2, sum, squares, min, max);
    if (count % 2 == 1) add(channel, values[count - 1] - centre, 1);
  }

  private void addWeighted(
      int channel, double[] values, double[] weights, int count, double centre) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double value = values[i] - centre;
      double weight = weights[i];
      total += weight;
      sum += weight * value;
      squares += weight * value * value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    add(channel * WIDTH, total, sum, squares, min, max);
  }

  /** Adds every channel of other statistics to these. */
  public void merge(StepStats other) {
    for (int at = 0; at < cells.length; at += WIDTH) add(at, other.cells, at);
  }

  /** Adds one channel of other statistics to one of these, and leaves it empty there. */
  void takeFrom(int channel, StepStats other, int otherChannel) {
    add(channel * WIDTH, other.cells, otherChannel * WIDTH);
    other.clear(otherChannel);
  }

  private void clear(int channel) {
    Arrays.fill(cells, channel * WIDTH, (channel + 1) * WIDTH, 0);
  }

  private void add(int at, double[] more, int from) {
    add(
        at,
        more[from + WEIGHT],
        more[from + SUM],
        more[from + SQUARES],
        more[from + MIN],
        more[from + MAX]);
  }

  private void add(int at, double weight, double sum, double squares, double min, double max) {
    if (!(weight > 0)) return;
    boolean first = cells[at + WEIGHT] == 0;
    cells[at + WEIGHT] += weight;
    cells[at + SUM] += sum;
    cells[at + SQUARES] += squares;
    if (first || min < cells[at + MIN]) cells[at + MIN] = min;
    if (first || max > cells[at + MAX]) cells[at + MAX] = max;
  }

  /** Replaces a channel's values by their mean. */
  void collapse(int channel) {
    if (weight(channel) == 0) return;
    replace(channel, mean(channel));
  }

  /** Replaces a channel's values by their weighted sum. */
  void collapseToSum(int channel) {
    if (weight(channel) > 0) replace(channel, cells[channel * WIDTH + SUM]);
  }

  /** Replaces a channel's values by one. */
  void replace(int channel, double value) {
    clear(channel);
    add(channel, value, 1);
  }

  public double weight(int channel) {
    return cells[channel * WIDTH + WEIGHT];
  }

  /** NaN if there are no values. */
  public double mean(int channel) {
    return cells[channel * WIDTH + SUM] / weight(channel);
  }

  /** NaN if there are no values. */
  double least(int channel) {
    return weight(channel) > 0 ? cells[channel * WIDTH + MIN] : Double.NaN;
  }

  /** NaN if there are no values. */
  double greatest(int channel) {
    return weight(channel) > 0 ? cells[channel * WIDTH + MAX] : Double.NaN;
  }

  double meanSquare(int channel) {
    return cells[channel * WIDTH + SQUARES] / weight(channel);
  }

  /**
   * The point that lies the given number of standard deviations from the mean, kept within the
   * least and the greatest value.
   */
  double clampedBand(int channel, double deviations) {
    double mean = mean(channel);
    double point = mean + deviations * Math.sqrt(Math.max(0, meanSquare(channel) - mean * mean));
    return Math.max(cells[channel * WIDTH + MIN], Math.min(cells[channel * WIDTH + MAX], point));
  }
}
