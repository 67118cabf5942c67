package dev.formiga.control.solve.finite;

import dev.formiga.control.model.kernel.Kernel;

/** How agents' draws reach the plant, and so what one backward step of the design is. */
public interface Coupling {
  /** The coupling that a model's scenario has, for laws in the projection's family. */
  static Coupling of(FiniteMdp mdp, Projection projection) {
    return mdp.scenario().isAveraged()
        ? new MeanActionCoupling(mdp, projection)
        : new IndependentCoupling(mdp, projection);
  }

  /** The design model. */
  FiniteMdp mdp();

  /** Computes V_t from V_{t+1} = {@code next}, which may be the same array, and hands over c_t. */
  void backup(int t, double[] next, double[] value, LawSink sink);

  /**
   * Minimises E[q] + w·D(c ‖ C) at one state, for a cost q of each action of {@link #kernel}.
   *
   * @param state whose family of laws applies
   * @param law receives c, or zeros if no law has a finite cost
   * @return the minimum
   */
  double choose(int state, double[] q, double[] logIdeal, double[] law);

  /**
   * Lowers V(x) to (T V)(x) − rate(x) at one state after another, forwards and then backwards, for
   * a step t that repeats for ever. This only speeds up an iteration, so a coupling that cannot
   * back up one state at a time may do nothing.
   */
  default void lowerInPlace(int t, double[] value, double[] rate) {}

  /**
   * The plant's move from step t. Its actions are those that reach the plant: one agent's action,
   * or a swarm's mean action.
   */
  Kernel kernel(int t);

  /** {@link FiniteMdp#pairCost} for the actions of {@link #kernel}. */
  double[][] pairCost(int t);

  /**
   * The probability of each action of {@link #kernel} under a law. Both are laid out as [u][x]. If
   * the law is multiplied by each state's probability, so is the result.
   */
  double[][] meanActionDistribution(double[][] law);
}
