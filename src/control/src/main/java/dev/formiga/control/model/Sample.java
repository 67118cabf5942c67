package dev.formiga.control.model;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;

/**
 * Weighted points of a space, such as recorded states. A point may lie between the points of a
 * range. On a grid, the design splits its weight linearly between them, as it does a move's, and
 * the true plant starts at the point itself.
 */
final class Sample {
  /** A value this near to a grid point, in spacings, is that point. */
  private static final double ROUNDING = 1e-9;

  private final Space space;
  private final List<double[]> points;
  private final double[] weights;

  Sample(Space space, List<double[]> points, double[] weights) {
    this.space = space;
    this.points = points.stream().map(double[]::clone).toList();
    this.weights = weights.clone();
  }

  /** Why a point is not one of a space's, if it is not. */
  static Optional<String> problem(Space space, double[] point) {
    for (int v = 0; v < point.length; v++) {
      Axis axis = space.axis(v);
      if (axis == null || axis.isPeriodic()) continue;
      double slack = ROUNDING * Math.max(1, Math.abs(point[v]));
      String value = axis.name() + "=" + Numbers.show(point[v]);
      if (!axis.isRange() && !(Math.abs(point[v] - axis.value(axis.nearest(point[v]))) <= slack))
        return Optional.of(value + " is not one of the values of " + axis.name());
      if (!(point[v] >= axis.min() - slack && point[v] <= axis.max() + slack))
        return Optional.of(value + " is outside the range of " + axis.name());
    }
    if (space.size() == 0 && Vectors.isFinite(point)) return Optional.empty();
    int index = space.locate(point);
    double[] member = index < 0 ? null : space.point(index);
    for (int v = 0; member != null && v < point.length; v++) {
      if (space.axis(v) == null && member[v] != point[v]) member = null;
    }
    return member != null
        ? Optional.empty()
        : Optional.of(space.describe(point) + " is not one of the plant's points");
  }

  /** Gives a copy of each point that has weight, with its share of all the weight. */
  void forEach(ObjDoubleConsumer<double[]> action) {
    double total = Arrays.stream(weights).sum();
    for (int row = 0; row < weights.length; row++) {
      if (weights[row] > 0) action.accept(points.get(row).clone(), weights[row] / total);
    }
  }

  /** The weight of each member of the space. */
  double[] spread() {
    double[] masses = new double[space.size()];
    for (int row = 0; row < weights.length; row++)
      split(points.get(row).clone(), 0, weights[row], masses);
    return masses;
  }

  /** Splits a weight over the variables from {@code v} on. The point is left as it was. */
  private void split(double[] point, int v, double weight, double[] masses) {
    if (v == point.length) {
      masses[space.nearest(point)] += weight;
      return;
    }
    double value = point[v];
    Neighbours near = neighbours(v, value);
    point[v] = near.nearest;
    split(point, v + 1, weight * (1 - near.otherShare), masses);
    point[v] = near.other;
    if (near.otherShare > 0) split(point, v + 1, weight * near.otherShare, masses);
    point[v] = value;
  }

  /** The grid points on either side of a value, and the share that goes to the further one. */
  private record Neighbours(double nearest, double other, double otherShare) {}

  private Neighbours neighbours(int v, double value) {
    Axis axis = space.axis(v);
    if (axis == null) return new Neighbours(value, value, 0);
    double nearest = axis.value(axis.nearest(value));
    double offset = axis.isRange() ? space.difference(v, value, nearest) / axis.spacing() : 0;
    return Math.abs(offset) > ROUNDING
        ? new Neighbours(
            nearest,
            space.wrap(v, nearest + Math.signum(offset) * axis.spacing()),
            Math.abs(offset))
        : new Neighbours(nearest, nearest, 0);
  }

  /** Draws points by their weights. A discrete variable draws one of its neighbouring values. */
  InitialStateSampler sampler(boolean[] discrete) {
    double total = Arrays.stream(weights).sum();
    CategoricalSampler rows =
        new CategoricalSampler(Arrays.stream(weights).map(weight -> weight / total).toArray());
    return (block, noise) -> {
      for (int i = 0; i < block.count(); i++) {
        double[] point = points.get(rows.draw(noise));
        for (int v = 0; v < point.length; v++) {
          double value = space.wrap(v, point[v]);
          if (discrete[v]) {
            Neighbours near = neighbours(v, value);
            boolean further = near.otherShare > 0 && noise.nextDouble() < near.otherShare;
            value = further ? near.other : near.nearest;
          }
          block.state[v][i] = value;
        }
      }
    };
  }
}
