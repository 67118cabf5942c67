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
 * with each variable scaled to run from 0 to 1. In a restricted family it is the best projection of
 * such a tilt. A scan over λ finds the neighbourhood of the minimum, and a compass search refines
 * it.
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

  /** Whether q is finite at every mean that draws from an ideal can have. */
  abstract boolean isAlwaysFinite(double[] q, double[] logIdeal);

  /** Prepares E[q] for tilts of an ideal, under which q {@linkplain #isAlwaysFinite is finite}. */
  abstract Expected expected(double[] q, double[] logIdeal);

  /** The cost q when every agent takes the same action. */
  abstract double unanimous(double[] q, int action);

  @Override
  public final double choose(
      double[] q, double[] logIdeal, double effort, AllowedLaws allowed, double[] law) {
    if (Double.isFinite(allowed.project(logIdeal, law)) && isAlwaysFinite(q, logIdeal)) {
      if (allowed != AllowedLaws.ALL)
        return search(lambda -> projectedCost(lambda, q, logIdeal, effort, allowed, law));
      Expected expected = expected(q, logIdeal);
      return search(lambda -> cost(lambda, expected, logIdeal, effort, law));
    }
    // Every tilt can reach a forbidden state. Only a law that is deterministic may not.
    double least = Double.POSITIVE_INFINITY;
    int best = -1;
    for (int u = 0; u < law.length; u++) {
      double[] only = Vectors.filled(law.length, Double.NEGATIVE_INFINITY);
      only[u] = 0;
      double cost = unanimous(q, u) - effort * logIdeal[u];
      if (cost >= least || !Double.isFinite(allowed.project(only, law))) continue;
      least = cost;
      best = u;
    }
    Arrays.fill(law, 0);
    if (best >= 0) law[best] = 1;
    return least;
  }

  /** ln C + λ·z. */
  private double[] tilt(double[] lambda, double[] logIdeal) {
    double[] logs = new double[logIdeal.length];
    for (int u = 0; u < logs.length; u++) logs[u] = logIdeal[u] + Vectors.dot(lambda, scaled[u]);
    return logs;
  }

  /** E[q] + w·D(c ‖ C) for a tilt, where D = λ·E[z] − ln Z. It leaves c in {@code law}. */
  private double cost(
      double[] lambda, Expected expected, double[] logIdeal, double effort, double[] law) {
    double logNormalizer = LogWeights.normalize(tilt(lambda, logIdeal), law);
    double divergence = -logNormalizer;
    for (int u = 0; u < law.length; u++) divergence += law[u] * Vectors.dot(lambda, scaled[u]);
    return expected.under(lambda, logNormalizer, law) + effort * divergence;
  }

  /**
   * E[q] + w·D(c ‖ C) for the allowed law c that is nearest to a tilt. It leaves c in {@code law}.
   */
  private double projectedCost(
      double[] lambda,
      double[] q,
      double[] logIdeal,
      double effort,
      AllowedLaws allowed,
      double[] law) {
    allowed.project(tilt(lambda, logIdeal), law);
    return expect(q, law) + effort * Vectors.divergence(law, logIdeal);
  }

  /** Returns the least cost over λ, having evaluated it last. */
  private double search(ToDoubleFunction<double[]> costOfTilt) {
    ToDoubleFunction<double[]> cost =
        at -> costOfTilt.applyAsDouble(Arrays.stream(at).map(Math::sinh).toArray());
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
