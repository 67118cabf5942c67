package dev.formiga.control.solve.parametric;

import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.MeanActionCoupling;

/** The weights c̃ that one step's law is fitted to, so that a state's cost is w·D(c ‖ c̃). */
interface TiltedIdeal {
  /**
   * {@linkplain LawBlock#compareWith Compares} a block's law with c̃. Threads call it with
   * different blocks.
   *
   * @param withDerivatives whether the block's excess will be used, as well as its divergence
   */
  void compare(LawBlock block, boolean withDerivatives);

  /** Adds to the metric whatever the cost's curvature has beyond that of a divergence. */
  default void addCurvature(
      LawBlock block, ParametricPolicy.Evaluator evaluator, CostGradient derivatives) {}

  /** Computes the tilted ideals of a design, one step at a time. */
  interface Source {
    /** The source for a coupling. */
    static Source of(Coupling coupling) {
      return coupling instanceof MeanActionCoupling shared
          ? new SharedTiltedIdeal(shared)
          : new IndependentTiltedIdeal(coupling.mdp());
    }

    /** c̃_t given V_{t+1} = {@code next}. The next call of either method overwrites it. */
    TiltedIdeal at(int t, double[] next);

    /**
     * A table [u][x] that is −∞ at just the actions which a law must leave out to have a finite
     * cost, given a V_{t+1} that is 0 or +∞. The caller may change it.
     */
    double[][] unsafeActions(int t, double[] infeasible);
  }
}
