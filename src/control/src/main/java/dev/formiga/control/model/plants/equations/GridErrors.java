package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.GridError;
import dev.formiga.runtime.space.Axis;
import org.apache.commons.numbers.gamma.Erfc;

/** Measures a variable's {@link GridError} over the pairs of a state and an action. */
final class GridErrors {
  /** With more pairs than this, an even sample of this size is measured. */
  private static final int MAX_PAIRS = 200_000;

  private GridErrors() {}

  static GridError measure(
      EquationsPlant plant,
      int variable,
      boolean discrete,
      double[] weights,
      double[][] logActionWeights) {
    Axis axis = plant.states().axes().get(variable);
    NextValue.Evaluator evaluator =
        plant.next().get(variable).evaluator(plant.slots(), plant.scope());
    int actions = plant.actions().size();
    double[] at = new double[plant.slots().size()];
    double total = 0;
    double clamped = 0;
    double squaredStep = 0;
    double variance = 0;
    long pairs = (long) plant.states().size() * actions;
    for (long i = 0; i < Math.min(pairs, MAX_PAIRS); i++) {
      long pair =
          pairs <= MAX_PAIRS ? i : i * 2_654_435_761L % pairs; // a prime stride samples evenly
      int x = (int) (pair / actions);
      int u = (int) (pair % actions);
      plant.states().point(x, at, 0);
      plant.actions().point(u, at, plant.states().dimension());
      double weight = weights[x] * Math.exp(logActionWeights[u][x]);
      NextValue.MeanAndStd moments = evaluator.at(at);
      double next = moments.mean();
      double spread = moments.std();
      double half = axis.spacing() / 2;
      total += weight;
      if (!axis.isPeriodic())
        clamped +=
            weight
                * (probabilityBeyond(axis.min() - half - next, spread)
                    + probabilityBeyond(next - axis.max() - half, spread));
      squaredStep += weight * (Math.pow(axis.difference(next, at[variable]), 2) + spread * spread);
      variance += weight * spread * spread;
    }
    return new GridError(
        axis,
        discrete,
        clamped / total,
        Math.sqrt(squaredStep / total),
        Math.sqrt(variance / total));
  }

  /** The probability of lying outside an end that the mean exceeds by {@code excess}. */
  private static double probabilityBeyond(double excess, double std) {
    return std > 0 ? Erfc.value(-excess / std / Math.sqrt(2)) / 2 : excess > 0 ? 1 : 0;
  }
}
