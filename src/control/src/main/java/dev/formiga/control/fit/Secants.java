package dev.formiga.control.fit;

import dev.formiga.runtime.space.Axis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The slopes of a function over √3 standard deviations on each side of the state. They are exact
 * for a linear function. Unlike derivatives, they change smoothly as the state crosses a kink, so
 * the likelihood has no jump there.
 */
final class Secants {
  private static final double REACH = Math.sqrt(3);

  /** The least distance from the state to a secant's end, as a share of the variable's range. */
  private static final double LEAST_REACH = 1e-6;

  /** How often that distance is halved while it leads to where the function is undefined. */
  private static final int HALVINGS = 20;

  /** By output and then by state variable, as dual numbers. */
  final double[][][] slopes;

  private final StateFunction function;
  private final List<Axis> axes;
  private final @Nullable Axis[] circles;
  private final FitModel.Dependence dependence;
  private boolean isKnown;

  private final double[][] above;
  private final double[][] below;
  private final double[] reach;
  private final double[] moved;

  /** Each output has the circle on which it lies, or null. */
  Secants(
      StateFunction function,
      FitModel.Dependence dependence,
      List<Axis> axes,
      @Nullable Axis[] circles,
      int size) {
    this.function = function;
    this.dependence = dependence;
    this.axes = axes;
    this.circles = circles;
    slopes = new double[circles.length][axes.size()][size];
    above = new double[circles.length][size];
    below = new double[circles.length][size];
    reach = new double[size];
    moved = new double[size];
  }

  /** Drops slopes that were kept because only the constants can change them. */
  void forget() {
    isKnown = false;
  }

  /** Updates {@link #slopes}, and returns whether they are all defined. */
  boolean update(double[][] mean, double[][][] covariance) {
    if (isKnown) return true;
    for (int j : dependence.variables()) {
      Axis axis = axes.get(j);
      double range = axis.max() - axis.min();
      Duals.root(REACH, covariance[j][j], reach);
      reach[0] += (dependence.hasFixedSlopes() ? 1 : LEAST_REACH) * range;
      if (axis.isPeriodic() && reach[0] > range / 4) {
        Duals.clear(reach);
        reach[0] = range / 4;
      }
      for (int halvings = 0; !column(j, mean); halvings++) {
        if (halvings == HALVINGS) return false;
        Duals.add(-0.5, reach, reach);
      }
    }
    isKnown = dependence.hasFixedSlopes();
    return true;
  }

  private boolean column(int j, double[][] mean) {
    evaluateAside(j, mean, 1, above);
    evaluateAside(j, mean, -1, below);
    for (int i = 0; i < circles.length; i++) {
      double[] rise = above[i];
      Duals.add(-1, below[i], rise);
      Axis circle = circles[i];
      if (circle != null) {
        // The derivative tells how many turns lie between the two ends.
        double expected = 2 * reach[0] * function.slope(i, j);
        rise[0] = expected + circle.difference(rise[0], expected);
      }
      Duals.add(-0.5, rise, rise);
      Duals.divide(rise, reach, slopes[i][j]);
      if (!Duals.isFinite(slopes[i][j])) return false;
    }
    return true;
  }

  private void evaluateAside(int j, double[][] mean, int side, double[][] out) {
    double[] centre = mean[j];
    Duals.copy(centre, moved);
    Duals.add(side, reach, moved);
    if (axes.get(j).isPeriodic()) moved[0] = axes.get(j).wrap(moved[0]);
    mean[j] = moved;
    function.evaluate(mean, out);
    mean[j] = centre;
  }
}
