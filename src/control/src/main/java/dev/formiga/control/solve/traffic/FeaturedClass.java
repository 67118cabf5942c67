package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.Semidefinite;
import dev.formiga.control.solve.parametric.Exponents;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;

/**
 * A class of robots whose law is c ∝ C·exp(θ·φ). Its weights θ move along <i>directions</i> that
 * the Fisher metric makes uncorrelated, so neither the features' scales nor their redundancy
 * matters. Tables are over the whole fleet's pairs. Threads may share one.
 */
final class FeaturedClass {
  /** A fit counts an action as no rarer than this many nats below its floor. */
  private static final double BELOW_FLOOR = 6;

  /** The nats by which the weights may always lower the odds of two actions. */
  private static final double LEAST_ROOM = 1;

  /** The share of a fit's weight that goes to all states alike. */
  private static final double EVEN_SHARE = 0.1;

  final TrafficClass robots;

  private final Exponents exponents;
  private final int states;

  /** As [direction][feature]. Each changes the odds of two actions by at most a factor of e. */
  private final double[][] directions;

  FeaturedClass(TrafficClass robots) {
    this.robots = robots;
    states = robots.mdp.states();
    exponents = new Exponents(robots.mdp, robots.logIdeal);
    double[][] lower = exponents.metric(Vectors.filled(states, 1.0 / states));
    SimpleMatrix metric = new SimpleMatrix(lower.length, lower.length);
    for (int j = 0; j < lower.length; j++) {
      for (int k = 0; k < lower.length; k++)
        metric.set(j, k, lower[Math.max(j, k)][Math.min(j, k)]);
    }
    directions = Semidefinite.of(metric).leftInverse().toArray2();
    for (double[] direction : directions) {
      double reach = reach(exponents.of(direction));
      Arrays.setAll(direction, k -> reach > 0 ? direction[k] / reach : 0);
    }
  }

  /** The most by which the exponents of two allowed actions differ at one state. */
  private double reach(double[][] own) {
    double[] most = {0};
    forEachTwoActions((x, u, other) -> most[0] = Math.max(most[0], own[u][x] - own[other][x]));
    return most[0];
  }

  private interface TwoActions {
    void visit(int state, int action, int other);
  }

  /** Visits each of this class's states with each two of its allowed actions, in both orders. */
  private void forEachTwoActions(TwoActions visitor) {
    int actions = robots.logIdeal.length;
    for (int x = 0; x < states; x++) {
      for (int u = 0; u < actions; u++) {
        for (int other = 0; allows(x, u) && other < actions; other++) {
          if (other != u && allows(x, other)) visitor.visit(x, u, other);
        }
      }
    }
  }

  private boolean allows(int x, int u) {
    return robots.logIdeal[u][x] > Double.NEGATIVE_INFINITY;
  }

  /** The number of directions. */
  int directions() {
    return directions.length;
  }

  /** The weights whose ln c is nearest to that of a law, mostly where some shares of robots are. */
  double[] fit(double[][] law, double[] shares) {
    double[][] own = robots.partOf(law);
    double[][] wanted = new double[own.length][states];
    for (int x = 0; x < states; x++) {
      int mode = 0;
      for (int u = 1; u < own.length; u++) mode = own[u][x] > own[mode][x] ? u : mode;
      for (int u = 0; u < own.length; u++) {
        if (!allows(x, u)) continue;
        double lead = Math.log(own[u][x] / own[mode][x]) - idealLead(x, u, mode);
        wanted[u][x] =
            Math.max(lead, leastExponentLead(x, u, mode, Floors.LEAST_LOG) - BELOW_FLOOR);
      }
    }
    double[] weights = Arrays.copyOfRange(shares, robots.firstState, robots.firstState + states);
    Vectors.normalize(weights);
    Arrays.setAll(weights, x -> (1 - EVEN_SHARE) * weights[x] + EVEN_SHARE / states);
    double[] theta = exponents.fit(wanted, weights);
    shrink(theta);
    return theta;
  }

  /** Scales θ down until it keeps {@link Floors#LEAST_LOG}. */
  private void shrink(double[] theta) {
    double[][] own = exponents.of(theta);
    double[] factor = {1};
    forEachTwoActions(
        (x, u, other) -> {
          double least = leastExponentLead(x, u, other, Floors.LEAST_LOG);
          double lead = own[u][x] - own[other][x];
          if (lead < least) factor[0] = Math.min(factor[0], least / lead);
        });
    Arrays.setAll(theta, k -> factor[0] * theta[k]);
  }

  /** Writes the law of some weights at this class's pairs. */
  void writeLaw(double[] theta, double[][] law) {
    double[][] own = exponents.of(theta);
    double[] row = new double[own.length];
    for (int x = 0; x < states; x++) {
      for (int u = 0; u < row.length; u++) row[u] = robots.logIdeal[u][x] + own[u][x];
      if (!Double.isFinite(LogWeights.normalize(row, row))) continue;
      for (int u = 0; u < row.length; u++) law[u][robots.firstState + x] = row[u];
    }
  }

  /** The slope along each direction, from the gradient in each ln c. */
  double[] slopes(double[][] gradient) {
    return along(exponents.gradient(robots.partOf(gradient)));
  }

  private double[] along(double[] gradient) {
    return Arrays.stream(directions).mapToDouble(each -> Vectors.dot(each, gradient)).toArray();
  }

  /** Moves θ by some multiple of a length along each direction. */
  void move(double[] theta, double factor, double[] lengths) {
    for (int k = 0; k < lengths.length; k++)
      Vectors.combine(theta, factor * lengths[k], directions[k], theta);
  }

  /** Moves θ towards the floors, by projecting it on each one that it breaks in turn. */
  void raise(double[] theta, Floors floors) {
    double[][] own = exponents.of(theta);
    forEachTwoActions(
        (x, u, other) -> {
          double least =
              leastExponentLead(x, u, other, floors.leastLead(robots.firstState + x, u, other));
          if (own[u][x] - own[other][x] < least) project(theta, x, u, other, least);
        });
  }

  /**
   * The least by which an exponent may exceed another, given that for ln c. A floor that the ideal
   * action breaks is lowered to below it, so that all small θ keep every floor.
   */
  private double leastExponentLead(int x, int u, int other, double leastLead) {
    return Math.min(-LEAST_ROOM, leastLead - idealLead(x, u, other));
  }

  private double idealLead(int x, int u, int other) {
    return robots.logIdeal[u][x] - robots.logIdeal[other][x];
  }

  /** Makes the shortest move after which an exponent exceeds another by at least so much. */
  private void project(double[] theta, int x, int u, int other, double least) {
    double[] gaps = exponents.features(x, u);
    Vectors.combine(gaps, -1, exponents.features(x, other), gaps);
    double shortfall = least - Vectors.dot(theta, gaps);
    if (shortfall <= 0) return;
    double[] slopes = along(gaps);
    double square = Vectors.dot(slopes, slopes);
    if (square > 0) move(theta, shortfall / square, slopes);
  }

  /** The law that agents run. */
  Law law(double[] theta) {
    return exponents.law(theta);
  }
}
