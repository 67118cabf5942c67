package dev.formiga.simulator.metrics;

/** The mean and variance of some values, by Welford's recursion. */
public final class RunningStats {
  private long count;
  private double mean;
  private double squares;
  private boolean infinite;

  public void add(double value) {
    infinite |= Double.isInfinite(value);
    double gap = value - mean;
    mean += gap / (double) ++count;
    squares += gap * (value - mean);
  }

  long count() {
    return count;
  }

  /** +∞ if any value is infinite, and NaN if there are none. */
  public double mean() {
    return infinite ? Double.POSITIVE_INFINITY : count == 0 ? Double.NaN : mean;
  }

  /** NaN with fewer than two values. */
  public double variance() {
    return count < 2 ? Double.NaN : squares / (double) (count - 1);
  }

  double stderr() {
    return Math.sqrt(variance() / (double) count);
  }
}
