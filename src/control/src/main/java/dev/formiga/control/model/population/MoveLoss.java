package dev.formiga.control.model.population;

import java.util.Optional;

/**
 * A convex function F ≥ 0 of the statistic z of one move, with its conjugate F*. For any prices p,
 *
 * <pre>
 * least cost ≥ E[V_0 when agents also pay p] − Σ F*(p)
 * </pre>
 */
public interface MoveLoss {

  /**
   * How closely the solver follows the optimum as it lowers the effort.
   *
   * @param centred the relative gap at which the effort may fall
   * @param fall by what factor
   * @param extrapolates whether the best prices are close to linear in the effort
   * @param firstResidual how far the first Newton system after a fall is solved, as a squared norm
   * @param residual the same for the others
   * @param products the most Hessian products for one system
   */
  record Continuation(
      double centred,
      double fall,
      boolean extrapolates,
      double firstResidual,
      double residual,
      int products) {
    /** Combines these settings with those of another loss, so that they suit both losses. */
    public Continuation with(Continuation other) {
      return new Continuation(
          Math.min(centred, other.centred),
          Math.min(fall, other.fall),
          extrapolates || other.extrapolates,
          Math.max(firstResidual, other.firstResidual),
          Math.min(residual, other.residual),
          Math.max(products, other.products));
    }
  }

  /** The settings that suit this loss. */
  Continuation continuation();

  /** The number of prices, which is that of the statistic's numbers. */
  int size();

  /** F(z). A limit counts as 0, even where it is broken. */
  double loss(double[] measured);

  /** The loss that may come, at F's minimum, from storing a law's probabilities as floats. */
  default double roundingLoss() {
    return 0;
  }

  /**
   * A smooth stand-in for F(z), whose slope it writes into {@code prices}. It equals F(z) if the
   * multipliers λ are a slope of F at z. Unless F is smooth already, it is the least over y of F(y)
   * + λ·(z − y) + ρ/2·|z − y|².
   *
   * @param stiffness sets ρ: an agent pays about so many nats where z is off by its own size
   */
  double envelope(double[] measured, double[] multipliers, double stiffness, double[] prices);

  /** The most by which two agents can differ in what they add to a number. */
  default double range() {
    return 1;
  }

  /** F*(p). */
  double conjugate(double[] prices);

  /** This loss as a limit, if it is one. */
  default Optional<IntervalLoss> limit() {
    return Optional.empty();
  }

  /** Prices of +∞ on the numbers that must be 0 and of 0 on the rest, if any must be 0. */
  default Optional<double[]> forbidden() {
    return Optional.empty();
  }

  /** Whether {@link #within} changes it. */
  default boolean needsReach() {
    return false;
  }

  /** An equal loss for a fleet that can add only to the numbers whose reach is above 0. */
  default MoveLoss within(double[] reach) {
    return this;
  }

  /**
   * Its part of an effort so high that Newton's method converges from prices of 0.
   *
   * @param measured the statistic at those prices
   */
  double startingEffort(double[] measured);

  /**
   * Sets up this move's rows of a Newton system.
   *
   * @param effort the price that makes one nat of difference to an agent that pays it in full
   * @param damping a larger value shortens the step
   */
  void linearize(
      double[] prices, double[] measured, double effort, double damping, Linearization rows);
}
