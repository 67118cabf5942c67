package dev.formiga.control.model;

import dev.formiga.control.dynamics.Points;

/**
 * A cost of the user's own, such as a price, charged at steps 0 to T − 1. It is added to the
 * divergence as it is: it is never normalised, and the effort does not scale it.
 *
 * <p>Several threads may call it at once, each with its own block of points.
 */
@FunctionalInterface
public interface Cost {
  /**
   * Writes the cost of each point in a block, and changes nothing else. A cost must be finite, and
   * a negative one is a reward.
   *
   * @param t the step at which the actions are taken
   * @param actions the action at each point, as [variable][item]; on a shared plant, the agents'
   *     mean action
   * @param costs receives a number for each item
   */
  void evaluate(int t, Points points, double[][] actions, double[] costs);

  /** Whether the cost may depend on t. An infinite horizon needs a cost that does not. */
  default boolean changesWithTime() {
    return true;
  }

  /** Declares that a cost ignores t, so that it is tabulated once and suits an infinite horizon. */
  static Cost stationary(Cost cost) {
    return new Cost() {
      @Override
      public void evaluate(int t, Points points, double[][] actions, double[] costs) {
        cost.evaluate(0, points, actions, costs);
      }

      @Override
      public boolean changesWithTime() {
        return false;
      }
    };
  }
}
