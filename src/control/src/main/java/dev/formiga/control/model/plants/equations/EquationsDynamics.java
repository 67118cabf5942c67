package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * x'ᵢ = meanᵢ(x, u, d, t) + stdᵢ(x, u, d, t)·eᵢ, with independent standard normal eᵢ and one draw d
 * of the random variables. A discrete variable is then put on one of its points, and a periodic one
 * back into its range.
 */
final class EquationsDynamics implements Dynamics {
  private final EquationsPlant plant;
  private final List<String> varied;
  private final boolean[] discrete;
  private final List<Axis> axes;
  private final int dimension;

  // The slots are the state, the varied constants, the random variables, the action, and then t.
  private final int firstRandom;
  private final int firstAction;

  private final Mover underOneAction;
  private final Mover underOwnActions;
  private double[][] next;
  private double[][] drawn;

  private record Mover(SlotBlock block, RandomWeights weights, NextMoments moments) {}

  EquationsDynamics(EquationsPlant plant, List<String> varied, boolean[] discrete) {
    this.discrete = discrete;
    axes = plant.states().axes();
    this.plant = plant;
    this.varied = varied;
    dimension = plant.states().dimension();
    firstRandom = dimension + varied.size();
    firstAction = firstRandom + plant.random().size();
    List<String> names = new ArrayList<>(plant.slots());
    names.addAll(dimension, varied);
    names.addAll(firstRandom, plant.outcomes().variables());
    underOneAction = mover(new SlotBlock(names, firstAction, 0));
    underOwnActions = mover(new SlotBlock(names, names.size() - 1, 0));
    next = new double[dimension][0];
    drawn = new double[plant.random().size()][0];
  }

  private Mover mover(SlotBlock block) {
    NextMoments moments = new NextMoments(plant, block, IntStream.range(0, dimension).toArray());
    return new Mover(block, new RandomWeights(plant, block), moments);
  }

  @Override
  public void move(int t, Points points, double[] action, Noise noise) {
    System.arraycopy(
        action, 0, underOneAction.block.common, firstAction, plant.actions().dimension());
    move(underOneAction, t, points, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    System.arraycopy(
        actions, 0, underOwnActions.block.columns, firstAction, plant.actions().dimension());
    move(underOwnActions, t, points, noise);
  }

  private void move(Mover mover, int t, Points points, Noise noise) {
    int n = points.count();
    if (next[0].length < n) {
      next = new double[dimension][n];
      drawn = new double[drawn.length][n];
    }
    SlotBlock block = mover.block;
    System.arraycopy(points.state, 0, block.columns, 0, dimension);
    System.arraycopy(points.constants, 0, block.columns, dimension, varied.size());
    System.arraycopy(drawn, 0, block.columns, firstRandom, drawn.length);
    block.count = n;
    block.setStep(t);
    mover.weights.draw(noise);
    mover.moments.evaluate();
    // Every equation reads the old state, so only the last may write straight into it.
    for (int v = 0; v < dimension; v++)
      addNoise(mover.moments, v, n, noise, v == dimension - 1 ? points.state[v] : next[v]);
    for (int v = 0; v < dimension - 1; v++) System.arraycopy(next[v], 0, points.state[v], 0, n);
    for (int v = 0; v < dimension; v++) {
      if (discrete[v]) DiscreteVariables.snapToAxis(axes.get(v), points.state[v], n, noise);
      if (axes.get(v).isPeriodic()) Circular.wrap(axes.get(v), points.state[v], n);
    }
    for (double[] values : drawn) markUndefined(values, points);
  }

  /** Writes mean + std·e. A std that is known to be 0 uses no random numbers. */
  private void addNoise(NextMoments moments, int variable, int n, Noise noise, double[] out) {
    double std = moments.commonStd(variable);
    if (std == 0) {
      System.arraycopy(moments.mean(variable), 0, out, 0, n);
      return;
    }
    double[] e = next[variable];
    noise.normals(e, n);
    if (Double.isNaN(std)) Columns.multiply(e, moments.std(variable), e, n);
    Columns.affine(Double.isNaN(std) ? 1 : std, e, moments.mean(variable), out, n);
  }

  /** A point with no draw has no next state. A comparison in its equations would hide that. */
  private static void markUndefined(double[] values, Points points) {
    for (int i = 0; i < points.count(); i++) {
      if (!Double.isNaN(values[i])) continue;
      for (double[] column : points.state) column[i] = Double.NaN;
    }
  }

  @Override
  public Dynamics copy() {
    return new EquationsDynamics(plant, varied, discrete);
  }
}
