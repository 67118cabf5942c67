package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Optional;

/** The mean of a function of the state and the action from which a move starts. */
final class PairMean implements Statistic {
  private final double[][] values;

  PairMean(double[][] values) {
    this.values = values;
  }

  @Override
  public boolean isOnPairs() {
    return true;
  }

  @Override
  public void chargePairs(double[] prices, double scale, double[][] cost) {
    for (int u = 0; u < cost.length; u++)
      Vectors.combine(cost[u], scale * prices[0], values[u], cost[u]);
  }

  @Override
  public void observe(double share, double[][] flow, double[] arrived, double[] sum) {
    for (int u = 0; u < flow.length; u++) sum[0] += share * Vectors.dot(flow[u], values[u]);
  }

  @Override
  public Optional<double[][]> gains(Kernel kernel) {
    return Optional.of(values);
  }

  @Override
  public Statistic restrictedTo(int[] from, int[] to) {
    return new PairMean(Vectors.select(values, from));
  }
}
