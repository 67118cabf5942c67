package dev.formiga.control.model.start;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Map;
import java.util.Objects;

/**
 * The first state of a plant with no grid. Each variable is normal, or else uniform over its range.
 */
public final class GridlessStart implements InitialStateSampler {
  private final Space states;

  /** By variable: the mean and std of those that are normal. */
  private final Map<Integer, double[]> normals;

  /** Reads the distribution from a scenario's ideals, in which it must not be nominal. */
  public GridlessStart(Plant plant, Ideals ideals) {
    states = plant.states();
    Distribution initial = Objects.requireNonNull(((Ideals.Finite) ideals).initial());
    normals = OffGridStart.plainNormals(plant, initial, new boolean[states.dimension()]);
  }

  /** The normal distribution with the same mean and covariance. */
  public MultivariateNormal moments() {
    MultivariateNormal moments = MultivariateNormal.origin(states.dimension());
    for (int v = 0; v < states.dimension(); v++) {
      Axis axis = axis(v);
      double[] uniform = {(axis.min() + axis.max()) / 2, (axis.max() - axis.min()) / Math.sqrt(12)};
      double[] normal = normals.getOrDefault(v, uniform);
      moments.mean().set(v, axis.wrap(normal[0]));
      moments.covariance().set(v, v, normal[1] * normal[1]);
    }
    return moments;
  }

  @Override
  public void draw(Points points, Noise noise) {
    int count = points.count();
    for (int v = 0; v < states.dimension(); v++) {
      Axis axis = axis(v);
      double[] values = points.state[v];
      double[] normal = normals.get(v);
      if (normal == null) {
        for (int i = 0; i < count; i++) values[i] = noise.nextDouble(axis.min(), axis.max());
      } else {
        noise.normals(values, count);
        Columns.affine(normal[1], values, normal[0], values, count);
      }
    }
  }

  private Axis axis(int variable) {
    return Objects.requireNonNull(states.axis(variable));
  }
}
