package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Points;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the states nearest to a block of points. On a grid it works along one axis at a time, and
 * asks the axis only about values that are not clearly beside one of its evenly spaced points. It
 * serves one thread.
 */
final class StateLocator {
  /** A value within this many spacings of a point is nearest to it, whatever the rounding. */
  private static final double CLEARLY_NEAREST = 0.499;

  private final Space states;
  private final List<Axis> axes;

  /** By axis: the points per unit, or NaN if they do not rise in even steps. */
  private final double[] densities;

  private final double[] point;
  private final double[] positions = new double[Points.BLOCK];
  private final double[] cells = new double[Points.BLOCK];

  StateLocator(Space states) {
    this.states = states;
    axes = states instanceof ProductSpace grid ? grid.axes() : List.of();
    densities = axes.stream().mapToDouble(StateLocator::density).toArray();
    point = new double[states.dimension()];
  }

  private static double density(Axis axis) {
    for (int k = 0; k < axis.size(); k++) {
      double position = (axis.value(k) - axis.min()) / axis.spacing();
      if (!(Math.abs(position - k) < 1e-6)) return Double.NaN;
    }
    return 1 / axis.spacing();
  }

  /**
   * Writes the index of the state nearest to each point, or −1 if the point is not finite.
   *
   * @param outside is set to the items that {@link Space#locate} does not place
   */
  void locate(Points points, int[] indices, BitSet outside) {
    outside.clear();
    if (axes.isEmpty()) outside.set(0, indices.length);
    Arrays.fill(indices, 0);
    for (int v = 0; v < axes.size(); v++) addAxis(v, points.state[v], indices, outside);
    for (int i = outside.nextSetBit(0); i >= 0; i = outside.nextSetBit(i + 1)) {
      points.get(i, point);
      indices[i] = states.locate(point);
      if (indices[i] >= 0) outside.clear(i);
      else indices[i] = states.nearest(point);
    }
  }

  private void addAxis(int v, double[] values, int[] indices, BitSet outside) {
    Axis axis = axes.get(v);
    int size = axis.size();
    round(values, axis.min(), densities[v], indices.length);
    for (int i = addClear(0, size, indices);
        i < indices.length;
        i = addClear(i + 1, size, indices)) {
      if (axis.admits(values[i])) indices[i] = indices[i] * size + axis.nearest(values[i]);
      else outside.set(i);
    }
  }

  private void round(double[] values, double min, double density, int count) {
    for (int i = 0; i < count; i++) positions[i] = (values[i] - min) * density;
    for (int i = 0; i < count; i++) cells[i] = Math.rint(positions[i]);
  }

  /** Adds an axis to the indices until an item is not clearly at a point, and returns that item. */
  private int addClear(int from, int size, int[] indices) {
    for (int i = from; i < indices.length; i++) {
      int cell = (int) cells[i];
      if (!(Math.abs(positions[i] - cells[i]) < CLEARLY_NEAREST) || cell < 0 || cell >= size)
        return i;
      indices[i] = indices[i] * size + cell;
    }
    return indices.length;
  }
}
