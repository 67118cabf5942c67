package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.plants.equations.NextValue.BlockSampler;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * x'ᵢ = meanᵢ(x, u, t) + stdᵢ(x, u, t)·eᵢ, with independent standard normal eᵢ. A discrete variable
 * is then put on one of its points, and a periodic one back into its range.
 */
final class EquationsDynamics implements Dynamics {
  private final EquationsPlant plant;
  private final List<String> varied;
  private final boolean[] discrete;
  private final List<Axis> axes;
  private final int dimension;
  private final int firstAction;
  private final BlockSampler[] underOneAction;
  private final BlockSampler[] underOwnActions;

  // By slot: the state, the varied constants, the action, then t.
  private final double[][] columns;
  private final double[] slots;
  private double[][] next;

  EquationsDynamics(EquationsPlant plant, List<String> varied, boolean[] discrete) {
    this.discrete = discrete;
    axes = plant.states().axes();
    this.plant = plant;
    this.varied = List.copyOf(varied);
    dimension = plant.states().dimension();
    firstAction = dimension + varied.size();
    List<String> names = new ArrayList<>(plant.slots());
    names.addAll(dimension, varied);
    underOneAction = samplers(names, firstAction);
    underOwnActions = samplers(names, names.size() - 1);
    columns = new double[names.size() - 1][];
    slots = new double[names.size()];
    next = new double[dimension][0];
  }

  private BlockSampler[] samplers(List<String> names, int columnSlots) {
    return plant.next().stream()
        .map(value -> value.sampler(names, plant.scope(), columnSlots))
        .toArray(BlockSampler[]::new);
  }

  @Override
  public void move(int t, Points points, double[] action, Noise noise) {
    System.arraycopy(action, 0, slots, firstAction, columns.length - firstAction);
    move(underOneAction, t, points, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    System.arraycopy(actions, 0, columns, firstAction, columns.length - firstAction);
    move(underOwnActions, t, points, noise);
  }

  private void move(BlockSampler[] samplers, int t, Points points, Noise noise) {
    int n = points.count();
    if (next[0].length < n) next = new double[dimension][n];
    System.arraycopy(points.state, 0, columns, 0, dimension);
    System.arraycopy(points.constants, 0, columns, dimension, varied.size());
    slots[columns.length] = t;
    // Every equation reads the old state, so only the last may write straight into it.
    for (int v = 0; v < dimension; v++)
      samplers[v].draw(
          columns, slots, n, noise, next[v], v == dimension - 1 ? points.state[v] : next[v]);
    for (int v = 0; v < dimension - 1; v++) System.arraycopy(next[v], 0, points.state[v], 0, n);
    for (int v = 0; v < dimension; v++) {
      if (axes.get(v).isPeriodic()) Circular.wrap(axes.get(v), points.state[v], n);
      if (discrete[v]) DiscreteVariables.snapToAxis(axes.get(v), points.state[v], n, noise);
    }
  }

  /** Writes mean + scale·std·e, where null stds are all 1. A scale of 0 uses no random numbers. */
  static void addNoise(
      double[] mean,
      double scale,
      double @Nullable [] std,
      int n,
      Noise noise,
      double[] e,
      double[] out) {
    if (scale == 0) {
      System.arraycopy(mean, 0, out, 0, n);
      return;
    }
    noise.normals(e, n);
    if (std != null) Columns.multiply(e, std, e, n);
    Columns.affine(scale, e, mean, out, n);
  }

  @Override
  public Dynamics copy() {
    return new EquationsDynamics(plant, varied, discrete);
  }
}
