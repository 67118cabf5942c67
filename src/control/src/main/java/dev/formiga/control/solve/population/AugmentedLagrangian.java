package dev.formiga.control.solve.population;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The agents' own costs plus the {@linkplain dev.formiga.control.model.population.MoveLoss#envelope
 * envelopes} of the losses, as a function of the laws' parameters. The envelopes' slopes are
 * prices, so one pass forward and one priced pass back give the gradient.
 *
 * <p>A point lists the weights of each class that has features, as [stage][weight]. If there are
 * {@link TableClasses}, their prices follow, a stage at a time.
 */
final class AugmentedLagrangian implements QuasiNewton.Function {
  final List<FeaturedResponse> featured;
  final Losses losses;

  /** The statistics at the last point evaluated. */
  final double[][][] measured;

  /** The envelopes' slopes there. */
  final double[][][] prices;

  final double[][][] multipliers;

  /** The envelopes' stiffness, in nats. */
  double stiffness;

  private final Optional<TableClasses> tables;
  private double ownCost;
  private double envelopes;

  AugmentedLagrangian(
      List<FeaturedResponse> featured, Optional<TableClasses> tables, Losses losses) {
    this.featured = featured;
    this.tables = tables;
    this.losses = losses;
    measured = Prices.zeros(losses.table);
    prices = Prices.zeros(losses.table);
    multipliers = Prices.zeros(losses.table);
  }

  /** Plans from now on with each class's own effort or this one, whichever is greater. */
  void raiseEffortTo(double least) {
    featured.forEach(each -> each.raiseEffortTo(least));
    tables.ifPresent(classes -> classes.raiseEffortTo(least));
  }

  /** The point with these weights, at which any other classes respond to these prices. */
  double[][][] point(List<double[][]> weights, double[][][] responded) {
    double[][][] point =
        weights.toArray(new double[weights.size() + (tables.isEmpty() ? 0 : prices.length)][][]);
    System.arraycopy(responded, 0, point, weights.size(), point.length - weights.size());
    return point;
  }

  /** The part of a point, or of a gradient, that belongs to the classes with no features. */
  double[][][] ofTables(double[][][] point) {
    return Arrays.copyOfRange(point, featured.size(), point.length);
  }

  @Override
  public double evaluate(double[][][] point, double[][][] gradient) {
    Prices.clear(measured);
    for (int c = 0; c < featured.size(); c++) {
      featured.get(c).setLaw(point[c]);
      featured.get(c).response.measure(measured);
    }
    tables.ifPresent(classes -> classes.respond(ofTables(point), measured));
    envelopes = losses.envelope(measured, multipliers, stiffness, prices);

    ownCost = -Prices.dot(prices, measured);
    for (int c = 0; c < featured.size(); c++)
      ownCost += featured.get(c).differentiate(point[c], prices, gradient[c]);
    if (tables.isPresent())
      ownCost += tables.get().differentiate(ofTables(point), prices, ofTables(gradient));
    return ownCost + envelopes;
  }

  @Override
  public void precondition(double[][][] vector, double[][][] out) {
    for (int c = 0; c < featured.size(); c++) featured.get(c).precondition(vector[c], out[c]);
    tables.ifPresent(classes -> classes.precondition(ofTables(vector), ofTables(out)));
  }

  /** The mean of the agents' own costs at the last point, with their effort. */
  double ownCost() {
    return ownCost;
  }

  /** The last point's cost, with twice what it saves by passing limits. */
  double chargedCost() {
    return ownCost + losses.loss(measured) + 2 * losses.saving(prices, measured);
  }

  /** By how much that exceeds the function's value. It is 0 once the multipliers are right. */
  double gap() {
    return chargedCost() - ownCost - envelopes;
  }
}
