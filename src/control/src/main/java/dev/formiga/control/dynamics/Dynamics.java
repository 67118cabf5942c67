package dev.formiga.control.dynamics;

/**
 * One step of the true plant, with no grid and no clamping of continuous variables. An instance may
 * hold scratch space, so each thread needs its own {@link #copy}.
 */
public interface Dynamics {
  /**
   * Moves every point from step t to t + 1 under one action, given as a point. On a plant with an
   * exact kernel it must be one of the plant's actions. On others it may be a swarm's mean.
   */
  void move(int t, Points points, double[] action, Noise noise);

  /** Moves every point under its own action. The actions are laid out as [variable][item]. */
  void move(int t, Points points, double[][] actions, Noise noise);

  /** Returns equal dynamics that another thread may use. */
  Dynamics copy();
}
