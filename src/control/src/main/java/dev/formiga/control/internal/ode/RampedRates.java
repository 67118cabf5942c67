package dev.formiga.control.internal.ode;

import java.util.Arrays;

/**
 * Rates in which each jump is replaced by a very steep ramp: f is averaged along a short segment
 * through y. Where f points at a jump from both sides, as with dry friction or a full battery, the
 * solution slides along it, and no step that crosses the jump is accurate. On the ramp, the same
 * motion is merely stiff.
 */
final class RampedRates implements RateFunction {
  private static final int BISECTIONS = 24;

  /** A difference below this share of a rate is taken for rounding. */
  private static final double ROUNDING = 1e-12;

  private final RateFunction function;
  private final Accuracy accuracy;

  // The rates at the segment's two ends, and at the point that was last tried.
  private final double[][] before;
  private final double[][] after;
  private final double[][] tried;

  private final double[][] moved;

  /** For each item, a place on its segment, which runs from −1 to 1. */
  private final double[] place;

  private final boolean[] jumps;

  RampedRates(RateFunction function, Accuracy accuracy, int variables, int capacity) {
    this.function = function;
    this.accuracy = accuracy;
    before = new double[variables][capacity];
    after = new double[variables][capacity];
    tried = new double[variables][capacity];
    moved = new double[variables][capacity];
    place = new double[capacity];
    jumps = new boolean[capacity];
  }

  @Override
  public void evaluate(double[][] columns, int count, double[][] rates) {
    function.evaluate(columns, count, rates);
    Arrays.fill(place, -1);
    evaluateAtPlaces(columns, count, before);
    Arrays.fill(place, 1);
    evaluateAtPlaces(columns, count, after);
    for (int v = 0; v < rates.length; v++) {
      if (!findJumps(before[v], rates[v], after[v], count)) continue;
      locateJumps(columns, count, v);
      for (int i = 0; i < count; i++) {
        if (jumps[i])
          rates[v][i] = (before[v][i] * (1 + place[i]) + after[v][i] * (1 - place[i])) / 2;
      }
    }
  }

  /** At a jump, the middle's rate is near one end's, and not halfway between the two. */
  private boolean findJumps(double[] first, double[] middle, double[] last, int count) {
    boolean any = false;
    for (int i = 0; i < count; i++) {
      double change = Math.abs(last[i] - first[i]);
      jumps[i] =
          change > ROUNDING * Math.abs(middle[i])
              && Math.abs(first[i] + last[i] - 2 * middle[i]) > change / 2;
      any |= jumps[i];
    }
    return any;
  }

  /** Leaves in {@link #place} where the rate of a variable jumps. */
  private void locateJumps(double[][] columns, int count, int v) {
    Arrays.fill(place, 0);
    for (int k = 1; k <= BISECTIONS; k++) {
      evaluateAtPlaces(columns, count, tried);
      double step = Math.scalb(1.0, -k);
      for (int i = 0; i < count; i++) {
        boolean early = Math.abs(tried[v][i] - before[v][i]) < Math.abs(tried[v][i] - after[v][i]);
        place[i] += early ? step : -step;
      }
    }
  }

  private void evaluateAtPlaces(double[][] columns, int count, double[][] rates) {
    double[][] point = columns.clone();
    for (int v = 0; v < moved.length; v++) {
      // Unequal slopes keep the segment from lying along a jump such as x = y.
      double slope = 1 / Math.sqrt(1 + v * Math.E);
      for (int i = 0; i < count; i++)
        moved[v][i] = columns[v][i] + place[i] * slope * accuracy.ramp(v, columns[v][i]);
      point[v] = moved[v];
    }
    function.evaluate(point, count, rates);
  }
}
