package dev.formiga.fleet.page;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Thins a long series into runs of steps. Draw the extremes with the means, or a spike is lost.
 *
 * @param length the number of steps
 * @param width the steps in each run; the last may have fewer
 */
public record Bins(int length, int width) {
  /** At most {@code most} runs. */
  public static Bins of(int length, int most) {
    return new Bins(length, Math.max(1, (length + most - 1) / most));
  }

  /**
   * At most {@code most} evenly spread indices below {@code length}, from the first to the last.
   */
  public static int[] pick(int length, int most) {
    int count = Math.min(length, most);
    return IntStream.range(0, count)
        .map(i -> (int) Math.round(i * (length - 1.0) / Math.max(1, count - 1)))
        .toArray();
  }

  /** The number of runs. */
  int count() {
    return (length + width - 1) / width;
  }

  /** A run's first step. */
  int first(int run) {
    return run * width;
  }

  /** A run's last step. */
  int last(int run) {
    return Math.min(length, first(run + 1)) - 1;
  }

  /** Each run's middle. */
  public double[] centres() {
    return IntStream.range(0, count()).mapToDouble(i -> (first(i) + last(i)) / 2.0).toArray();
  }

  /** Each run's mean. Values that are not finite are left out, and a run with no other is NaN. */
  public double[] mean(double[] values) {
    return reduce(values, DoubleSummaryStatistics::getAverage);
  }

  /** Each run's least finite value. */
  public double[] min(double[] values) {
    return reduce(values, DoubleSummaryStatistics::getMin);
  }

  /** Each run's greatest finite value. */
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
        .mapToDouble(run -> run.getCount() == 0 ? Double.NaN : summary.applyAsDouble(run))
        .toArray();
  }
}
