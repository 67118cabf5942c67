package dev.formiga.control.dynamics;

import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;

/** Draws x_0 of the true plant from a scenario's {@code initial}. Threads may share one. */
public interface InitialStateSampler {
  /** Overwrites every point's state with an independent draw. */
  void draw(Points points, Noise noise);

  /** This sampler, with each periodic variable of a space moved into its range. */
  default InitialStateSampler wrappedInto(Space space) {
    return (points, noise) -> {
      draw(points, noise);
      for (int v = 0; v < points.state.length; v++) {
        Axis circle = space.circle(v);
        if (circle != null) Circular.wrap(circle, points.state[v], points.count());
      }
    };
  }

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
