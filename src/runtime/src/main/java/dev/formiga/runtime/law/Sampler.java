package dev.formiga.runtime.law;

import java.util.random.RandomGenerator;

/** Draws from a law. It holds scratch space, so it serves one thread and allocates nothing. */
public interface Sampler {
  /**
   * Draws an action at a state.
   *
   * @return false, with {@code action} unspecified, if the state is not finite, is well outside the
   *     law's axes, or has no action that avoids the forbidden states
   */
  boolean sample(int step, double[] state, RandomGenerator random, double[] action);

  /**
   * Draws a safe action. A table takes a state beyond a range as that range's end, and needs no
   * state if it has a single row. Other laws draw as {@link #sample} does.
   */
  default boolean sampleNearest(int step, double[] state, RandomGenerator random, double[] action) {
    return sample(step, state, random, action);
  }
}
