package dev.formiga.control.solve.parametric;

import java.util.List;

/** One round of a design over features: weigh the states under the law, then improve the law. */
interface Pass {
  /** Some first guesses, each a θ for every step. The cost is not convex, so they may end apart. */
  List<double[][]> starts();

  /** Replaces each step's θ, and returns their cost, which is no more than it was. */
  double improve(double[][] thetas);

  /** The cost to report, for the parameters to which {@link #improve} gave {@code cost}. */
  default double settle(double[][] thetas, double cost) {
    return cost;
  }
}
