package dev.formiga.control.solve;

import dev.formiga.control.dynamics.Points;

/**
 * What a simulated step of a plant with no finite model is charged: ln(s/S) + w·ln(c/C), in
 * densities, or something with the same mean. It serves one thread.
 */
public interface DensityCost {
  /**
   * The part of ln(c/C) that needs the law, for an action drawn at the state that was seen.
   *
   * @param shift what feedback added to the mean of each action variable
   */
  double logProbability(int step, double[] seen, double[] shift, double[] action);

  /** w·ln(c/C) for an action at step t, given its {@link #logProbability}. */
  double effort(int t, double[] action, double logProbability);

  /**
   * Adds ln(s/S) to each item's cost, for moves from step t. The states and the actions are laid
   * out as [variable][item].
   */
  void addMoves(int t, double[][] states, double[][] actions, Points next, double[] costs);
}
