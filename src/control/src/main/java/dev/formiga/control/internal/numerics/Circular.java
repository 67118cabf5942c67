package dev.formiga.control.internal.numerics;

import dev.formiga.runtime.space.Axis;
import org.jspecify.annotations.Nullable;

/** Arithmetic on the values of a periodic variable. */
public final class Circular {
  private Circular() {}

  /** Puts the first {@code count} values into the axis's range. */
  public static void wrap(Axis axis, double[] values, int count) {
    for (int i = 0; i < count; i++) values[i] = axis.wrap(values[i]);
  }

  /** The same place as a value, within half a turn of a centre. A NaN centre leaves it as it is. */
  public static double near(Axis axis, double value, double centre) {
    return Double.isNaN(centre) ? value : centre + axis.difference(value, centre);
  }

  /** The mean direction of some values. With no weights, each counts once. */
  public static double mean(Axis axis, double[] values, double @Nullable [] weights) {
    double cosines = 0;
    double sines = 0;
    for (int i = 0; i < values.length; i++) {
      double weight = weights == null ? 1 : weights[i];
      cosines += weight * Math.cos(axis.radians(values[i]));
      sines += weight * Math.sin(axis.radians(values[i]));
    }
    return axis.direction(cosines, sines);
  }

  /**
   * Moves every value to within half a turn of their mean direction, so that arithmetic on a line
   * applies to them. Returns that direction.
   */
  public static double gather(Axis axis, double[] values, double @Nullable [] weights) {
    double centre = mean(axis, values, weights);
    for (int i = 0; i < values.length; i++) values[i] = near(axis, values[i], centre);
    return centre;
  }

  /** A series in which each value goes the short way from the one before, so that none jumps. */
  public static double[] unroll(Axis axis, double[] series) {
    double[] unrolled = new double[series.length];
    double last = Double.NaN;
    for (int t = 0; t < series.length; t++) {
      unrolled[t] = near(axis, series[t], last);
      if (!Double.isNaN(unrolled[t])) last = unrolled[t];
    }
    return unrolled;
  }
}
