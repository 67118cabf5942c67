package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.space.Axis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ParticleFilter} needs to know of a plant and its sensors, a block of particles at a
 * time. {@link Filters} makes one from a scenario; implement it for any other model.
 */
public interface ParticleModel {
  /** The number of state variables. */
  int dimension();

  /** The axis of a periodic variable, whose estimates then go round it; null for any other. */
  default @Nullable Axis circle(int variable) {
    return null;
  }

  /** Draws x_0. */
  void first(Points points, Noise noise);

  /** Moves from step t to the next. */
  void move(int t, Points points, Input action, Noise noise);

  /** Adds ln p(reading | x) to each point's log weight. Missing values, NaN, add nothing. */
  void weigh(int t, Points points, double[] reading, double[] logWeights);

  /** The model for another thread. One that holds scratch space must return a new one. */
  default ParticleModel copy() {
    return this;
  }

  /**
   * How much worse than a perfect fit a lone point explains a reading, in nats. See {@link
   * OutlierGate}.
   */
  default double misfit(int t, Points point, double[] reading) {
    double[] log = {0};
    weigh(t, point, reading, log);
    return -log[0];
  }

  /** Draws points anywhere that the state could be, for a filter that has lost it. */
  default void scatter(Points points, Noise noise) {
    first(points, noise);
  }

  /**
   * A continuous variable that no noise reaches. Resampling leaves it with ever fewer distinct
   * values, so the filter spreads them out again.
   *
   * @param index its position in the state
   * @param constant whether it never changes
   */
  record NoiseFree(int index, String name, boolean constant) {}

  /** The continuous variables that no noise reaches. */
  default List<NoiseFree> noiseFree() {
    return List.of();
  }

  /** The error for a step at which no particle is finite. */
  default RuntimeException undefined(int t) {
    return new InputException("the model", "no particle is finite at step " + t, "Check its moves");
  }
}
