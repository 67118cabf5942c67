package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.population.Linearization;
import dev.formiga.control.model.population.MoveLoss;
import java.util.Arrays;
import java.util.List;

/**
 * The classes with no features, in a fleet where others have them. Their best laws are the best
 * responses to some prices q, so a search takes q as their parameters. With H for their curvature
 * in the dual, the gradient of what they cost at other prices p is H·(q − p).
 */
final class TableClasses {
  /** What is added to H's diagonal, as a share of the curvature of agents who all choose freely. */
  private static final double DAMPING = 1e-4;

  private final FleetResponse fleet;
  private final Losses losses;
  private final NewtonSystem system;

  /** The effort at which the free design ended. A lower one would gain too little to matter. */
  private final double freeEffort;

  /** These classes' part of the statistics. */
  private final double[][][] measured;

  private final double[][][] difference;

  /** Each class's values after the last stage, as the free design left them. */
  private final List<double[]> endValues;

  private double ownCost;

  TableClasses(FleetResponse fleet, Losses losses) {
    this.fleet = fleet;
    system = new NewtonSystem(fleet, losses.table);
    measured = Prices.zeros(losses.table);
    difference = Prices.zeros(losses.table);
    this.losses = losses;
    Memory.requireMore(
        fleet.classes.get(0).flow.model.place(),
        8.0
            * QuasiNewton.VECTORS
            * Arrays.stream(losses.table).flatMap(Arrays::stream).mapToDouble(MoveLoss::size).sum(),
        "this objective");
    endValues =
        fleet.classes.stream().map(each -> each.values[fleet.span.stages()].clone()).toList();
    freeEffort = fleet.leastEffort();
  }

  /** Plans from now on with at least this effort. */
  void raiseEffortTo(double least) {
    fleet.raiseEffortTo(Math.max(least, freeEffort));
  }

  /** Sets the laws from q, and adds their part to the statistics. */
  void respond(double[][][] responded, double[][][] sums) {
    // Policy iteration starts from the last values, and does not recover from those of a failure.
    for (int c = 0; !Double.isFinite(ownCost) && c < endValues.size(); c++)
      fleet.classes.get(c).values[measured.length] = endValues.get(c).clone();
    fleet.plan(responded);
    ownCost = fleet.measure(responded, measured).atPlannedEffort();
    Prices.combine(sums, 1, measured, sums);
  }

  /** Returns their part of the mean cost with the prices paid, and writes its gradient in q. */
  double differentiate(double[][][] responded, double[][][] prices, double[][][] gradient) {
    for (int s = 0; s < measured.length; s++) {
      for (int k = 0; k < measured[s].length; k++) {
        Linearization rows = system.rows[s][k];
        double range = losses.table[s][k].range();
        Arrays.fill(
            rows.diagonal, DAMPING * range * range / (rows.mass.length * fleet.leastEffort()));
        System.arraycopy(measured[s][k], 0, rows.mass, 0, rows.mass.length);
      }
    }
    system.linearizeClasses(measured);
    Prices.combine(responded, -1, prices, difference);
    Prices.clear(gradient);
    for (ClassCurvature curvature : system.curvatures) curvature.addProduct(difference, gradient);
    return ownCost + Prices.dot(prices, measured);
  }

  /** Multiplies by an approximate inverse of H where it last differentiated. */
  void precondition(double[][][] vector, double[][][] out) {
    system.precondition(vector, out);
  }
}
