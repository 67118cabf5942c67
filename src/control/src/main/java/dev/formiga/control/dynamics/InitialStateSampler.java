package dev.formiga.control.dynamics;

import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.runtime.space.Space;

/** Draws x_0 of the true plant from a scenario's {@code initial}. Threads may share one. */
public interface InitialStateSampler {
  /** Overwrites every point's state with an independent draw. */
  void draw(Points points, Noise noise);

  /** Draws the states of a finite space in proportion to their weights. */
  static InitialStateSampler of(Space space, double[] weights) {
    CategoricalSampler sampler = new CategoricalSampler(weights);
    return (points, noise) -> {
      double[] point = new double[space.dimension()];
      for (int i = 0; i < points.count(); i++) {
        space.point(sampler.draw(noise), point, 0);
        points.set(i, point);
      }
    };
  }
}
