package dev.formiga.control.solve.linearpath;

import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linear.Coefficients;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearStage;
import org.ejml.simple.SimpleMatrix;

/**
 * The way to an equilibrium under the law that holds it. That law is designed for the cost's
 * quadratic model at the equilibrium, so it would drive through an obstacle on the way, or push far
 * too hard where the cost has flattened.
 */
final class Approach {
  /** The way is followed for at most 2 to the power of this many steps. */
  private static final int DOUBLINGS = 20;

  /** It ends once each variable is within this share of its greatest distance. */
  private static final double ARRIVED = 1e-4;

  /** The cost is judged again once a variable has moved by this share of that distance. */
  private static final double MOVED = 1e-2;

  // The most that the cost may be above and below its model, as shares of the quadratic terms. An
  // unseen cost is what harms the plant, while one that has flattened only wastes effort.
  private static final double MOST_ABOVE = 0.1;
  private static final double MOST_BELOW = 0.5;

  /** How far each variable's mean comes from the equilibrium. */
  final double[] offsets;

  /** Each variable's greatest std after 0, 1, 2, 4, 8 and so on steps, and in the long run. */
  final double[] stds;

  /** Whether the cost stays near its model all the way. An error below the effort never counts. */
  final boolean suitsModel;

  private final Phase phase;
  private final MultivariateNormal rest;
  private final Coefficients model;

  /** The curvature of that model and of the ideals together. */
  private final SimpleMatrix curvature;

  /** Follows the held step of some runs from a first state. */
  Approach(Phase phase, Runs held, LinearStage stage, MultivariateNormal start, double effort) {
    this.phase = phase;
    rest = held.spreads().get(0);
    model = phase.model(0, rest, SpreadSearch.steps(held.spreads(), 0));
    curvature =
        stage.wx().combine(SimpleMatrix.END, SimpleMatrix.END, stage.wu()).plus(model.curvature());
    int n = start.mean().getNumRows();
    LawStep step = held.law().get(0);
    SimpleMatrix loop = step.closedLoop(stage.plant());
    stds = greatestStds(loop, start.covariance(), rest.covariance().extractMatrix(0, n, 0, n));

    offsets = new double[n];
    SimpleMatrix gap = start.mean().minus(rest.mean().rows(0, n));
    SimpleMatrix judged = gap.createLike();
    boolean suits = true;
    for (int k = 0; k < 1 << DOUBLINGS; k++, gap = loop.mult(gap)) {
      for (int v = 0; v < n; v++) offsets[v] = Math.max(offsets[v], Math.abs(gap.get(v)));
      if (!exceeds(gap, ARRIVED)) break;
      if (!suits || !exceeds(gap.minus(judged), MOVED)) continue;
      judged = gap;
      suits = isNearModel(gap.concatRows(step.gain().mult(gap)), effort);
    }
    suitsModel = suits;
  }

  private boolean exceeds(SimpleMatrix change, double share) {
    for (int v = 0; v < offsets.length; v++) {
      if (Math.abs(change.get(v)) > share * offsets[v]) return true;
    }
    return false;
  }

  private boolean isNearModel(SimpleMatrix gap, double effort) {
    SimpleMatrix pair = rest.mean().plus(gap);
    double error = phase.mean(0, new MultivariateNormal(pair, rest.covariance())) - model.at(pair);
    double allowed = (error > 0 ? MOST_ABOVE : MOST_BELOW) * gap.dot(curvature.mult(gap)) / 2;
    return Math.abs(error) <= Math.max(allowed, effort);
  }

  /** After k steps of the loop F, the covariance is Fᵏ(first − settled)Fᵏᵀ + settled. */
  private static double[] greatestStds(
      SimpleMatrix loop, SimpleMatrix first, SimpleMatrix settled) {
    double[] greatest = new double[loop.getNumRows()];
    SimpleMatrix power = SimpleMatrix.identity(greatest.length);
    for (int k = 0; k <= DOUBLINGS + 1; k++, power = k == 1 ? loop : power.mult(power)) {
      SimpleMatrix covariance =
          power.mult(first.minus(settled)).mult(power.transpose()).plus(settled);
      for (int v = 0; v < greatest.length; v++) {
        double variance = Math.max(covariance.get(v, v), settled.get(v, v));
        greatest[v] = Math.max(greatest[v], Math.sqrt(Math.max(0, variance)));
      }
    }
    return greatest;
  }
}
