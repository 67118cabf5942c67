package dev.formiga.control.fit;

import dev.formiga.control.expr.UnknownConstant;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.util.FastMath;

/**
 * The coordinates in which constants are searched, so that a step of 1 is large for each of them. A
 * positive constant has its logarithm. Any other has asinh(value/scale), which is linear up to the
 * size of its guess and logarithmic beyond.
 */
final class SearchSpace {
  /**
   * A search stays this far inside a limit of 0. At 0 itself a std has no slope to lead away, and
   * many expressions are undefined.
   */
  private static final double MARGIN_AT_ZERO = 1e-9;

  final double[] low;
  final double[] high;
  private final List<UnknownConstant> unknowns;

  SearchSpace(List<UnknownConstant> unknowns) {
    this.unknowns = unknowns;
    low = new double[unknowns.size()];
    high = new double[low.length];
    for (int k = 0; k < low.length; k++) {
      UnknownConstant unknown = unknowns.get(k);
      low[k] = unknown.min() == 0 ? MARGIN_AT_ZERO : coordinate(k, unknown.min());
      high[k] = unknown.max() == 0 ? -MARGIN_AT_ZERO : coordinate(k, unknown.max());
    }
  }

  int dimension() {
    return low.length;
  }

  boolean isLogarithmic(int k) {
    return unknowns.get(k).min() > 0;
  }

  private double scale(int k) {
    UnknownConstant unknown = unknowns.get(k);
    return unknown.guess() == 0 ? (unknown.max() - unknown.min()) / 20 : Math.abs(unknown.guess());
  }

  /** The coordinate of a constant's value. */
  double coordinate(int k, double value) {
    return isLogarithmic(k) ? Math.log(value) : FastMath.asinh(value / scale(k));
  }

  /** The point within the limits that is nearest to another. */
  double[] clamp(double[] point) {
    double[] inside = new double[point.length];
    Arrays.setAll(inside, k -> Math.max(low[k], Math.min(high[k], point[k])));
    return inside;
  }

  boolean isAtLimit(double[] point, int k) {
    return point[k] == low[k] || point[k] == high[k];
  }

  private double value(int k, double coordinate) {
    return isLogarithmic(k) ? Math.exp(coordinate) : scale(k) * Math.sinh(coordinate);
  }

  /**
   * The value to report for a coordinate. At a limit it is exactly that limit, unless that is 0,
   * where a scenario may not load.
   */
  double stated(int k, double coordinate) {
    double limit =
        coordinate == low[k]
            ? unknowns.get(k).min()
            : coordinate == high[k] ? unknowns.get(k).max() : 0;
    return limit != 0 ? limit : value(k, coordinate);
  }

  /** The constants at a point. */
  double[] values(double[] point) {
    double[] values = new double[point.length];
    Arrays.setAll(values, k -> value(k, point[k]));
    return values;
  }

  /** The derivative of each constant by its coordinate. */
  double[] slopes(double[] point) {
    double[] slopes = new double[point.length];
    Arrays.setAll(
        slopes, k -> isLogarithmic(k) ? Math.exp(point[k]) : scale(k) * Math.cosh(point[k]));
    return slopes;
  }
}
