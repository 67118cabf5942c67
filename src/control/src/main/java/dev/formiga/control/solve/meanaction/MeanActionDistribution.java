package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Arrays;
import java.util.List;

/** The mean of N independent draws from one law, on a finite set of points. Threads share it. */
public interface MeanActionDistribution {
  /** The mean actions at which the plant is modelled. */
  List<double[]> points();

  /**
   * Minimises E[q(mean)] + effort·D(c ‖ C) over the allowed laws c.
   *
   * @param q the cost at each of the points
   * @param law receives c, or zeros if no law has a finite cost
   * @return the minimum
   */
  double choose(double[] q, double[] logIdeal, double effort, AllowedLaws allowed, double[] law);

  /** Adds the weight of each point under a law to {@code weights}. */
  void addWeights(double[] law, double[] weights);

  /** E[q(mean)] under a law. */
  default double expect(double[] q, double[] law) {
    double[] weights = new double[q.length];
    addWeights(law, weights);
    return Vectors.expectation(weights, q);
  }

  /**
   * Writes the tangent of E[q(mean)] at a law c: a cost for each action, whose mean under any law
   * near c is that law's E[q(mean)] to first order. An action that c never takes gets no slope.
   */
  default void linearize(double[] q, double[] law, double[] tangent) {
    double step = 1e-7;
    double expected = expect(q, law);
    double[] moved = new double[law.length];
    for (int u = 0; u < law.length; u++) {
      Columns.affine(1 - step, law, 0, moved, law.length);
      moved[u] += step;
      tangent[u] = law[u] > 0 ? expected + (expect(q, moved) - expected) / step : expected;
    }
  }

  /**
   * The weight of each point at each state, as [m][x], under a law that is given as [u][x]. At each
   * state, the weights have the same sum as the law.
   */
  default double[][] weights(double[][] law) {
    double[][] table = new double[points().size()][law[0].length];
    Parallel.ranges(
        law[0].length,
        32,
        (from, to) -> {
          for (int x = from; x < to; x++) {
            double[] probabilities = Vectors.column(law, x);
            double[] weights = new double[table.length];
            double total = Vectors.sum(probabilities);
            if (!(total > 0)) continue;

            Arrays.setAll(probabilities, u -> probabilities[u] / total);
            addWeights(probabilities, weights);
            for (int m = 0; m < table.length; m++) table[m][x] = total * weights[m];
          }
        });
    return table;
  }
}
