package dev.formiga.control.model.finite;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.Space;
import java.util.function.IntFunction;

/** Moves points by drawing from a kernel, for the plants whose kernel is exact. */
public final class FiniteDynamics implements Dynamics {
  private final Space states;
  private final Space actions;
  private final IntFunction<Kernel.TransitionSampler> samplers;
  private final double[] point;
  private final double[] action;

  /** Draws from {@code samplers}, which makes a new sampler for a step, on any thread. */
  public FiniteDynamics(
      Space states, Space actions, IntFunction<Kernel.TransitionSampler> samplers) {
    this.states = states;
    this.actions = actions;
    this.samplers = samplers;
    this.point = new double[states.dimension()];
    this.action = new double[actions.dimension()];
  }

  @Override
  public void move(int t, Points points, double[] common, Noise noise) {
    Kernel.TransitionSampler sampler = samplers.apply(t);
    int u = indexOf(common);
    for (int i = 0; i < points.count(); i++) moveOne(sampler, points, i, u, noise);
  }

  @Override
  public void move(int t, Points points, double[][] own, Noise noise) {
    Kernel.TransitionSampler sampler = samplers.apply(t);
    for (int i = 0; i < points.count(); i++) {
      for (int v = 0; v < action.length; v++) action[v] = own[v][i];
      moveOne(sampler, points, i, indexOf(action), noise);
    }
  }

  private int indexOf(double[] given) {
    int u = actions.locate(given);
    if (u < 0)
      throw new IllegalArgumentException("this plant has no action " + actions.describe(given));
    return u;
  }

  private void moveOne(
      Kernel.TransitionSampler sampler, Points points, int item, int u, Noise noise) {
    points.get(item, point);
    states.point(sampler.draw(states.locate(point), u, noise), point, 0);
    points.set(item, point);
  }

  @Override
  public Dynamics copy() {
    return new FiniteDynamics(states, actions, samplers);
  }
}
