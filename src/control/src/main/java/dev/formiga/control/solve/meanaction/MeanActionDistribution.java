package dev.formiga.control.solve.meanaction;

import java.util.List;

/** The mean of N independent draws from one law, on a finite set of points. Threads share it. */
interface MeanActionDistribution {
  /** The mean actions at which the plant is modelled. */
  List<double[]> points();

  /**
   * Minimises E[q(mean)] + effort·D(c ‖ C) over the laws c.
   *
   * @param q the cost at each of the points
   * @param range with two actions, the least and greatest probability of the second
   * @param law receives c, or zeros if no law has a finite cost
   * @return the minimum
   */
  double choose(double[] q, double[] logIdeal, double effort, double[] range, double[] law);

  /** Adds the weight of each point under a law to {@code weights}. */
  void addWeights(double[] law, double[] weights);
}
