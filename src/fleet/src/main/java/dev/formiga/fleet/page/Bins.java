package dev.formiga.fleet.page;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Thins a long series into bins of consecutive steps. Draw the extremes with the means, or a spike
 * is lost.
 *
 * @param length the number of steps
 * @param width the steps in each bin; the last may have fewer
 */
public record Bins(int length, int width) {
  /** At most {@code max} bins. */
  public static Bins of(int length, int max) {
    return new Bins(length, Math.max(1, (length + max - 1) / max));
  }

  /** At most {@code max} evenly spread indices below {@code length}, from the first to the last. */
  public static int[] pick(int length, int max) {
    int count = Math.min(length, max);
    return IntStream.range(0, count)
        .map(i -> (int) Math.round(i * (length - 1.0) / Math.max(1, count - 1)))
        .toArray();
  }

  /** The number of bins. */
  int count() {
    return (length + width - 1) / width;
  }

  /** A bin's first step. */
  int first(int bin) {
    return bin * width;
  }

  /** A bin's last step. */
  int last(int bin) {
    return Math.min(length, first(bin + 1)) - 1;
  }

  /** Each bin's middle. */
  public double[] centres() {
    return IntStream.range(0, count()).mapToDouble(i -> (first(i) + last(i)) / 2.0).toArray();
  }

  /** Each bin's mean. Values that are not finite are left out, and a bin with no other is NaN. */
  public double[] mean(double[] values) {
    return reduce(values, DoubleSummaryStatistics::getAverage);
  }

  /** Each bin's least finite value. */
  public double[] min(double[] values) {
    return reduce(values, DoubleSummaryStatistics::getMin);
  }

  /** Each bin's greatest finite value. */
  public double[] max(double[] values) {
    return reduce(values, DoubleSummaryStatistics::getMax);
  }

  private double[] reduce(double[] values, ToDoubleFunction<DoubleSummaryStatistics> summary) {
    return IntStream.range(0, count())
        .mapToObj(
            i ->
                Arrays.stream(values, first(i), last(i) + 1)
                    .filter(Double::isFinite)
                    .summaryStatistics())
        .mapToDouble(bin -> bin.getCount() == 0 ? Double.NaN : summary.applyAsDouble(bin))
        .toArray();
  }
}
