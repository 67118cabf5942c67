package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.GridError;
import dev.formiga.runtime.space.Axis;
import org.apache.commons.numbers.gamma.Erfc;

/** Measures a variable's {@link GridError} over the pairs of a state and an action. */
final class GridErrors {
  /** With more pairs than this, an even sample of this size is measured. */
  private static final int MAX_PAIRS = 200_000;

  private final Axis axis;
  private double total;
  private double clamped;
  private double squaredStep;
  private double variance;

  private GridErrors(Axis axis) {
    this.axis = axis;
  }

  static GridError measure(
      EquationsPlant plant,
      int variable,
      boolean discrete,
      double[] weights,
      double[][] logActionWeights) {
    GridErrors sums = new GridErrors(plant.states().axes().get(variable));
    new MoveSample(plant, variable)
        .visit(
            0,
            MoveSample.pairs(plant, MAX_PAIRS),
            (x, u, present, mean, std) ->
                sums.add(weights[x] * Math.exp(logActionWeights[u][x]), present, mean, std));
    return new GridError(
        sums.axis,
        discrete,
        sums.clamped / sums.total,
        Math.sqrt(sums.squaredStep / sums.total),
        Math.sqrt(sums.variance / sums.total));
  }

  private void add(double weight, double present, double mean, double std) {
    double half = axis.spacing() / 2;
    total += weight;
    if (!axis.isPeriodic())
      clamped +=
          weight
              * (probabilityBeyond(axis.min() - half - mean, std)
                  + probabilityBeyond(mean - axis.max() - half, std));
    squaredStep += weight * (Math.pow(axis.difference(mean, present), 2) + std * std);
    variance += weight * std * std;
  }

  /** The probability of lying outside an end that the mean exceeds by {@code excess}. */
  private static double probabilityBeyond(double excess, double std) {
    return std > 0 ? Erfc.value(-excess / std / Math.sqrt(2)) / 2 : excess > 0 ? 1 : 0;
  }
}
