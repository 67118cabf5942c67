package dev.formiga.control.model.start;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.law.LogWeights;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the first state between the grid's points. A plain normal is drawn exactly. Anything else
 * picks a cell by its weight, on a finer grid if it is all expressions, and then a place in the
 * cell. A discrete variable stays on its points.
 */
public final class OffGridStart implements InitialStateSampler {
  private static final int FINE_CELLS = 1 << 16;
  private static final int MAX_ATTEMPTS = 32;

  /** By variable: the mean and std of those that are drawn exactly. */
  private final Map<Integer, double[]> normals;

  private final @Nullable Distribution density;
  private final boolean[] discrete;
  private final Space cells;
  private final @Nullable CategoricalSampler cellSampler;

  /** Takes the initial distribution, and for each variable whether it stays on its points. */
  public OffGridStart(
      Plant plant,
      @Nullable Distribution density,
      Supplier<double[]> probabilities,
      boolean[] discrete) {
    this.discrete = discrete;
    this.density = density;
    normals = plainNormals(plant, density, discrete);
    if (normals.size() == plant.states().dimension()) {
      cells = plant.states();
      cellSampler = null;
    } else if (density == null || density.isListed()) {
      cells = plant.states();
      cellSampler = new CategoricalSampler(probabilities.get());
    } else {
      cells = refine(plant.states(), discrete);
      cellSampler = new CategoricalSampler(masses(density));
    }
  }

  /**
   * The continuous variables' means and stds, if {@code initial} is only normals that name no
   * variable.
   */
  public static Map<Integer, double[]> plainNormals(
      Plant plant, @Nullable Distribution density, boolean[] discrete) {
    if (density == null) return Map.of();
    Map<Integer, double[]> found = new HashMap<>();
    density
        .plainNormals()
        .forEach(
            (variable, normal) -> {
              int v = plant.states().variables().indexOf(variable);
              if (v >= 0 && !discrete[v])
                found.put(
                    v,
                    new double[] {
                      normal.mean().constant(plant.scope()), normal.std().constant(plant.scope())
                    });
            });
    return found;
  }

  /** Splits each interval evenly, so the finer grid keeps the given one's points. */
  private static Space refine(Space grid, boolean[] discrete) {
    double ranges = IntStream.range(0, discrete.length).filter(v -> !discrete[v]).count();
    int parts =
        (int) Math.max(1, Math.pow((double) FINE_CELLS / grid.size(), 1 / Math.max(1, ranges)));
    int split = Integer.highestOneBit(parts);
    List<Axis> axes = new ArrayList<>();
    for (int v = 0; v < discrete.length; v++) {
      Axis axis = grid.axis(v);
      if (axis == null) continue;
      axes.add(
          discrete[v]
              ? axis
              : axis.isPeriodic()
                  ? Axis.periodic(axis.name(), axis.min(), axis.max(), axis.size() * split)
                  : Axis.range(axis.name(), axis.min(), axis.max(), (axis.size() - 1) * split + 1));
    }
    return grid instanceof CellSpace map ? map.withExtras(axes) : new ProductSpace(axes);
  }

  /** The trapezoid rule: a point at the end of a range stands for half a cell. */
  private double[] masses(Distribution given) {
    double[] masses = new double[cells.size()];
    double[] point = new double[cells.dimension()];
    for (int cell = 0; cell < masses.length; cell++) {
      cells.point(cell, point, 0);
      masses[cell] = given.logWeight(cell, point);
      for (int v = 0; v < point.length; v++) {
        Axis axis = cells.axis(v);
        if (axis != null
            && !discrete[v]
            && !axis.isPeriodic()
            && (point[v] == axis.min() || point[v] == axis.max())) masses[cell] -= Math.log(2);
      }
    }
    if (Double.isFinite(LogWeights.normalize(masses, masses))) return masses;
    return given.probabilities(); // This call refuses a distribution with no weight.
  }

  @Override
  public void draw(Points points, Noise noise) {
    double[] centre = new double[cells.dimension()];
    double[] point = new double[centre.length];
    for (int i = 0; cellSampler != null && i < points.count(); i++) {
      int cell = cellSampler.draw(noise);
      cells.point(cell, centre, 0);
      points.set(i, drawInCell(cell, centre, point, noise) ? point : centre);
    }
    for (int v = 0; v < centre.length; v++) {
      double[] normal = normals.get(v);
      if (normal == null) continue;
      noise.normals(points.state[v], points.count());
      Columns.affine(normal[1], points.state[v], normal[0], points.state[v], points.count());
      Axis circle = cells.circle(v);
      if (circle != null) Circular.wrap(circle, points.state[v], points.count());
    }
  }

  /** Draws uniformly in the cell, and accepts a draw by the ratio of its weight to the centre's. */
  private boolean drawInCell(int cell, double[] centre, double[] point, Noise noise) {
    double level = density == null ? 0 : density.logWeight(cell, centre);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      for (int v = 0; v < point.length; v++) {
        Axis axis = cells.axis(v);
        point[v] =
            axis == null
                ? centre[v]
                : drawAround(axis, centre[v], discrete[v] ? 0 : axis.spacing() / 2, noise);
      }
      double fall = density == null ? 0 : level - density.logWeight(cell, point);
      if (fall <= 0 || noise.nextDouble() < Math.exp(-fall)) return true;
    }
    return false;
  }

  /** Draws uniformly from the part of an axis that is within {@code half} of a centre. */
  public static double drawAround(Axis axis, double centre, double half, Noise noise) {
    if (axis.isPeriodic()) return axis.wrap(centre + half * (2 * noise.nextDouble() - 1));
    double low = Math.max(axis.min(), centre - half);
    return low + noise.nextDouble() * (Math.min(axis.max(), centre + half) - low);
  }
}
