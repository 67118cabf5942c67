package dev.formiga.control.family;

/** One round of a design over features: weigh the states under the law, then improve the law. */
interface Pass {
  /** A first θ for each step. */
  double[][] start();

  /** Replaces each step's θ, and returns their cost, which is no more than it was. */
  double improve(double[][] thetas);

  /** The cost to report, for the parameters to which {@link #improve} gave {@code cost}. */
  default double settle(double[][] thetas, double cost) {
    return cost;
  }
}
