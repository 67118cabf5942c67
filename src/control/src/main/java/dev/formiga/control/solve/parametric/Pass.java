package dev.formiga.control.solve.parametric;

import java.util.List;

/**
 * One iteration of a design over features. It finds how likely each state is under the law, and
 * then improves the law.
 */
interface Pass {
  /** Some first guesses, each a θ for every step. The cost is not convex, so they may end apart. */
  List<double[][]> starts();

  /** Replaces each step's θ, and returns their cost, which is no more than it was. */
  double improve(double[][] thetas);
}
