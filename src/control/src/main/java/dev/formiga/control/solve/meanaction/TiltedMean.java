package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.law.LogWeights;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Agents with more than two actions. The law is the best tilt c ∝ C·exp(λ·z), where z is the action
 * with each variable scaled to run from 0 to 1. A scan over λ finds the neighbourhood of the
 * minimum, and a compass search refines it.
 */
abstract class TiltedMean implements MeanActionDistribution {
  /** The search is over asinh λ, in which one step size suits gentle and steep tilts alike. */
  private static final double STEEPEST_SCANNED = 5;

  private static final double STEEPEST = 14;
  private static final double FINEST_STEP = 1e-5;

  final int agents;
  final List<Axis> axes;

  /** As [u][variable]. */
  final double[][] scaled;

  TiltedMean(int agents, ProductSpace actions) {
    this.agents = agents;
    this.axes = actions.axes();
    this.scaled =
        IntStream.range(0, actions.size()).mapToObj(actions::point).toArray(double[][]::new);
    for (double[] point : scaled) Arrays.setAll(point, d -> scale(axes.get(d), point[d]));
  }

  static double scale(Axis axis, double value) {
    return axis.size() == 1 ? 0 : (value - axis.min()) / (axis.max() - axis.min());
  }

  /** The points of an even grid that cuts each variable's range into the given number of steps. */
  final List<double[]> grid(int[] steps) {
    ProductSpace grid =
        new ProductSpace(
            IntStream.range(0, steps.length)
                .mapToObj(
                    d ->
                        steps[d] == 0
                            ? axes.get(d)
                            : Axis.range(
                                axes.get(d).name(),
                                axes.get(d).min(),
                                axes.get(d).max(),
                                steps[d] + 1))
                .toList());
    return IntStream.range(0, grid.size()).mapToObj(grid::point).toList();
  }

  /** E[q] under a tilt of one ideal. */
  interface Expected {
    double under(double[] lambda, double logNormalizer, double[] law);
  }

  /** Prepares E[q] for tilts of an ideal, or returns a constant +∞ if they can all meet q = ∞. */
  abstract Expected expected(double[] q, double[] logIdeal);

  /** The cost q when every agent takes the same action. */
  abstract double unanimous(double[] q, int action);

  @Override
  public final double choose(
      double[] q, double[] logIdeal, double effort, double[] range, double[] law) {
    Arrays.fill(law, 0);
    if (Arrays.stream(logIdeal).noneMatch(Double::isFinite)) return Double.POSITIVE_INFINITY;
    Expected expected = expected(q, logIdeal);
    ToDoubleFunction<double[]> cost = at -> cost(at, expected, logIdeal, effort, law);
    if (Double.isFinite(cost.applyAsDouble(new double[axes.size()]))) return search(cost);

    // Every tilt can reach a forbidden state. Only a law that is deterministic may not.
    int best = 0;
    double[] costs =
        IntStream.range(0, law.length)
            .mapToDouble(u -> unanimous(q, u) - effort * logIdeal[u])
            .toArray();
    for (int u = 0; u < law.length; u++) best = costs[u] < costs[best] ? u : best;
    Arrays.fill(law, 0);
    if (Double.isFinite(costs[best])) law[best] = 1;
    return costs[best];
  }

  /** E[q] + w·D(c ‖ C) at λ = sinh(at), where D = λ·E[z] − ln Z. It leaves c in {@code law}. */
  private double cost(
      double[] at, Expected expected, double[] logIdeal, double effort, double[] law) {
    double[] lambda = Arrays.stream(at).map(Math::sinh).toArray();
    for (int u = 0; u < law.length; u++) law[u] = logIdeal[u] + Vectors.dot(lambda, scaled[u]);
    double logNormalizer = LogWeights.normalize(law, law);
    double divergence = -logNormalizer;
    for (int u = 0; u < law.length; u++) divergence += law[u] * Vectors.dot(lambda, scaled[u]);
    return expected.under(lambda, logNormalizer, law) + effort * divergence;
  }

  /** Returns the least cost, having evaluated it last. */
  private double search(ToDoubleFunction<double[]> cost) {
    int dimension = axes.size();
    int side =
        dimension == 1 ? 41 : dimension == 2 ? 11 : dimension == 3 ? 5 : dimension < 7 ? 3 : 1;
    double spacing = 2 * STEEPEST_SCANNED / side;
    double[] best = new double[dimension];
    double least = Double.POSITIVE_INFINITY;
    for (int cell = 0; cell < Math.pow(side, dimension); cell++) {
      double[] at = new double[dimension];
      for (int d = 0, rest = cell; d < dimension; d++, rest /= side)
        at[d] = (rest % side - (side - 1) / 2.0) * spacing;
      double value = cost.applyAsDouble(at);
      if (value >= least) continue;
      least = value;
      best = at;
    }
    for (double step = spacing / 2; step > FINEST_STEP; ) {
      boolean moved = false;
      for (int move = 0; move < 2 * dimension; move++) {
        double[] at = best.clone();
        at[move / 2] += move % 2 == 0 ? step : -step;
        double value = Math.abs(at[move / 2]) > STEEPEST ? least : cost.applyAsDouble(at);
        if (value >= least - 1e-12 * (1 + Math.abs(least))) continue;
        least = value;
        best = at;
        moved = true;
      }
      if (!moved) step /= 2;
    }
    return cost.applyAsDouble(best);
  }
}
