package dev.formiga.control.solve.population;

import dev.formiga.control.solve.Solution;

/**
 * A convex loss F on the marginals μ_1..μ_T, seen from its dual. The solver minimises the actions'
 * divergence plus κ·F, for a <i>stress</i> κ that ends at 1/effort. For any prices p,
 *
 * <pre>
 * minimum ≥ E[V_0 under the state costs that p sets] − κ·F*(p/κ)
 * </pre>
 */
interface PopulationLoss {
  /**
   * How closely the solver follows the optimum as the stress rises.
   *
   * @param centred the relative gap at which the stress may rise
   * @param rise by what factor
   * @param residual how far the first Newton system after a rise is solved, as a squared norm
   * @param products the most Hessian products for one system
   * @param sharpens whether to try raising the prices with the stress
   */
  record Pace(double centred, double rise, double residual, int products, boolean sharpens) {}

  /** What suits this loss. */
  Pace pace();

  /** The number of prices. */
  int size();

  /** Adds to {@code cost} what the prices charge for being in each state at step t ≥ 1. */
  void charge(int t, double[] prices, double[] cost);

  /** The adjoint of {@link #charge}: writes what step t's prices are paid on. */
  void observe(int t, double[] marginal, double[] out);

  /** Sets {@code cost} to +∞ at the states that step t forbids. */
  default void forbid(int t, double[] cost) {}

  /** Refuses a scenario in which this V_0 is infinite at the start, if the goal may be why. */
  default void refuseIfAtFault(double[] value) {}

  /** Raises step t's prices by {@code wanted − value}, if each state has a price of its own. */
  default void absorb(int t, double[] wanted, double[] value, double[] prices) {}

  /** F, for the marginals at steps 0 to T. */
  double loss(double[][] marginals);

  /** κ·F*(p/κ). */
  double conjugate(double[] prices, double stress);

  /**
   * A stress so low that Newton's method converges from prices of 0, which give these marginals.
   */
  double initialPenalty(double[][] marginals);

  /** Sets up the Newton system at prices that gave the response. More damping shortens its step. */
  void linearize(
      double[] prices, double stress, double damping, BestResponse response, NewtonSystem system);

  /** Adds what the user should know about a law that gives these marginals. */
  Solution describe(Solution solution, double[][] marginals);
}
