package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.Statistic;
import java.util.Arrays;

/** What one agent of a class contributes to a term's output, g, on one move of a plan. */
final class ClassOutput {
  /** Feedback is not counted on to bring about an action that is less likely than this. */
  private static final double LEAST_CHANCE = 1e-7;

  private final PricedPlan.ClassStep step;
  private final Statistic statistic;

  /** g as [u][x] if it names the action, and otherwise as one row over the next states. */
  private final double[][] values;

  private final double[][] flow;

  /** E g under the plan. */
  final double mean;

  ClassOutput(PricedPlan.ClassStep step, int term) {
    this.step = step;
    statistic = step.statistics().get(term);
    int states = step.marginal().length;
    flow = new double[step.law().length][states];
    values = new double[statistic.isOnPairs() ? flow.length : 1][states];
    statistic.chargePairs(new double[] {1}, 1, values);
    statistic.chargeStates(new double[] {1}, values[0]);
    mean = moments(step.marginal(), 0)[1];
  }

  /** The plan's spread over the states before the move. */
  double[] marginal() {
    return step.marginal();
  }

  /** E (g − mean)^k for k from 0 to 4, under a signed measure on the states before the move. */
  double[] moments(double[] measure) {
    return moments(measure, mean);
  }

  private double[] moments(double[] measure, double centre) {
    split(measure);
    double[][] masses = statistic.isOnPairs() ? flow : new double[][] {arrivals()};
    double[] moments = new double[5];
    for (int u = 0; u < masses.length; u++) {
      for (int x = 0; x < measure.length; x++) {
        double part = masses[u][x];
        for (int k = 0; part != 0 && k < moments.length; k++) {
          moments[k] += part;
          part *= values[u][x] - centre;
        }
      }
    }
    return moments;
  }

  /** Takes a signed measure through the move, and weights each path by (g − mean)^power. */
  double[] carry(double[] measure, int power) {
    split(measure);
    if (statistic.isOnPairs()) weigh(flow, power);
    double[] arrived = arrivals();
    if (!statistic.isOnPairs()) weigh(new double[][] {arrived}, power);
    return arrived;
  }

  private void split(double[] measure) {
    for (int u = 0; u < flow.length; u++) Vectors.multiply(measure, step.law()[u], flow[u]);
  }

  private double[] arrivals() {
    double[] arrived = new double[flow[0].length];
    step.kernel().pushForward(flow, arrived);
    return arrived;
  }

  private void weigh(double[][] masses, int power) {
    for (int u = 0; u < masses.length; u++) {
      for (int k = 0; k < power; k++) {
        for (int x = 0; x < masses[u].length; x++) masses[u][x] *= values[u][x] - mean;
      }
    }
  }

  /** The most by which a tilt can lower the mean if the sign is 1, or raise it if that is −1. */
  double reach(int sign) {
    double[][] gains = statistic.gains(step.kernel()).orElseThrow();
    double[] least = new double[flow[0].length];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    for (int u = 0; u < gains.length; u++) {
      for (int x = 0; x < least.length; x++) {
        if (step.law()[u][x] >= LEAST_CHANCE) least[x] = Math.min(least[x], sign * gains[u][x]);
      }
    }
    return Math.max(0, sign * mean - Vectors.expectation(step.marginal(), least));
  }
}
