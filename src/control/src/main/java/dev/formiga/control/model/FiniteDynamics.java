package dev.formiga.control.model;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.function.IntFunction;

/** Moves points by drawing from a kernel, for the plants whose kernel is exact. */
public final class FiniteDynamics implements Dynamics {
  private final Plant plant;
  private final IntFunction<Kernel.TransitionSampler> samplers;
  private final double[] point;
  private final double[] action;

  /** Draws from a plant's own kernel. */
  static Dynamics of(FinitePlant plant) {
    PerStep<Kernel> kernels = new PerStep<>(plant.changesWithTime(), plant::kernel);
    return new FiniteDynamics(plant, t -> kernels.at(t).sampler(new Row()));
  }

  /** Draws from {@code samplers}, which makes a new sampler for a step, on any thread. */
  public FiniteDynamics(Plant plant, IntFunction<Kernel.TransitionSampler> samplers) {
    this.plant = plant;
    this.samplers = samplers;
    this.point = new double[plant.states().dimension()];
    this.action = new double[plant.actions().dimension()];
  }

  @Override
  public void move(int t, Points points, double[] common, Noise noise) {
    Kernel.TransitionSampler sampler = samplers.apply(t);
    int u = indexOf(common);
    for (int i = 0; i < points.count(); i++) moveOne(sampler, points, i, u, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    Kernel.TransitionSampler sampler = samplers.apply(t);
    for (int i = 0; i < points.count(); i++) {
      for (int v = 0; v < action.length; v++) action[v] = actions[v][i];
      moveOne(sampler, points, i, indexOf(action), noise);
    }
  }

  private int indexOf(double[] given) {
    int u = plant.actions().locate(given);
    if (u < 0)
      throw new IllegalArgumentException(
          "this plant has no action " + plant.actions().describe(given));
    return u;
  }

  private void moveOne(
      Kernel.TransitionSampler sampler, Points points, int item, int u, Noise noise) {
    points.get(item, point);
    plant.states().point(sampler.draw(plant.states().locate(point), u, noise), point, 0);
    points.set(item, point);
  }

  @Override
  public Dynamics copy() {
    return new FiniteDynamics(plant, samplers);
  }
}
