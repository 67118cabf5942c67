package dev.formiga.control.model.population;

import dev.formiga.runtime.law.Tilt;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A convex loss F on the marginals μ_1..μ_T, seen from its dual. The solver minimises the actions'
 * divergence plus κ·F, for a <i>penalty</i> κ that ends at 1/effort. For any prices p,
 *
 * <pre>
 * minimum ≥ E[V_0 under the state costs that p sets] − κ·F*(p/κ)
 * </pre>
 */
public interface PopulationLoss {
  /**
   * How closely the solver follows the optimum as the penalty rises.
   *
   * @param centred the relative gap at which the penalty may rise
   * @param rise by what factor
   * @param residual how far the first Newton system after a rise is solved, as a squared norm
   * @param products the most Hessian products for one system
   * @param sharpens whether to try raising the prices with the penalty
   */
  record Continuation(
      double centred, double rise, double residual, int products, boolean sharpens) {}

  /** The settings that suit this loss. */
  Continuation continuation();

  /** The number of prices. */
  int size();

  /** Adds to {@code cost} what the prices charge for being in each state at step t ≥ 1. */
  void charge(int t, double[] prices, double[] cost);

  /** The adjoint of {@link #charge}: writes the quantities that step t's prices multiply. */
  void observe(int t, double[] marginal, double[] out);

  /** Sets {@code cost} to +∞ at the states that step t forbids. */
  default void forbid(int t, double[] cost) {}

  /**
   * Refuses a scenario in which this V_0 is infinite at the start, if this loss may be the cause.
   */
  default void refuseIfAtFault(double[] value) {}

  /** Raises step t's prices by {@code wanted − value}, if each state has a price of its own. */
  default void absorb(int t, double[] wanted, double[] value, double[] prices) {}

  /** F, for the marginals at steps 0 to T. */
  double loss(double[][] marginals);

  /** κ·F*(p/κ). */
  double conjugate(double[] prices, double penalty);

  /**
   * A penalty so low that Newton's method converges from prices of 0, which give these marginals.
   */
  double initialPenalty(double[][] marginals);

  /** Sets up the Newton system at prices that gave this flow. More damping shortens its step. */
  void linearize(
      double[] prices, double penalty, double damping, PopulationFlow flow, NewtonSystem system);

  /** Describes a law that gives these marginals. */
  Summary summarize(double[][] marginals);

  /**
   * What a loss adds to a design's result.
   *
   * @param tilt how feedback bends the law, if it takes any
   * @param figures finite numbers, or lists of them, with their JSON names
   * @param notes sentences that the user should read
   */
  record Summary(@Nullable Tilt tilt, List<Map.Entry<String, ?>> figures, List<String> notes) {}
}
