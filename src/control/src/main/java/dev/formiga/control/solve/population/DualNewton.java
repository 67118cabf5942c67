package dev.formiga.control.solve.population;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;

/**
 * Climbs a goal's concave dual by damped Newton steps, until the law's cost is close to the bound
 * that the dual proves. At a small effort the dual is nearly polyhedral, so it starts at a gentle
 * stress and follows the optimum as that rises.
 */
final class DualNewton {
  /** The relative gap at which it stops. The promise is 0.1%; the rest is for storing the law. */
  private static final double GAP = 8e-4;

  /** A gap in nats that is enough where the best cost is 0. */
  private static final double NEGLIGIBLE = 1e-9;

  private static final int MOST_STEPS = 5000;
  private static final int MOST_HALVINGS = 50;

  /** The share of the slope's promise that a step must gain. */
  private static final double SUFFICIENT = 0.2;

  /** How far a Newton system is solved, as a squared norm. */
  private static final double RESIDUAL = 0.1;

  private final HorizonModel model;
  private final PopulationLoss goal;
  private final BestResponse response;
  private final NewtonSystem system;
  private final double fullStress;
  private final double[] step;
  private double[] prices;
  private double[] trial;
  private double stress;
  private double damping = 0.01;

  /** E[V_0] at the prices. */
  private double value;

  private double loss;
  private double divergence;
  private double bound;

  /** The least cost so far, and the prices whose law has it. */
  private double cost = Double.POSITIVE_INFINITY;

  private final double[] best;

  private int steps;

  /** The steps in a row that have gained nothing. */
  private int stalls;

  DualNewton(HorizonModel model, PopulationLoss goal, BestResponse response) {
    this.model = model;
    this.goal = goal;
    this.response = response;
    system = new NewtonSystem(model, goal.size());
    fullStress = 1 / model.problem.scenario().effort();
    prices = new double[goal.size()];
    trial = new double[goal.size()];
    step = new double[goal.size()];
    best = new double[goal.size()];
  }

  /** No law costs less than this. */
  double bound() {
    return bound;
  }

  /** The Newton steps taken. */
  int steps() {
    return steps;
  }

  /** Leaves in the response a law whose cost is within the gap of the bound. */
  void run(Progress progress) {
    value = response.begin(prices);
    assess();
    stress = Math.min(fullStress, goal.initialPenalty(response.marginals));
    for (double dual = dual(); !proves(dual); steps++) {
      boolean centred = divergence + stress * loss - dual <= goal.pace().centred() * dual;
      boolean rises = stress < fullStress && (centred || stalls > 0);
      if (steps == MOST_STEPS || (!rises && stalls > 1)) throw notConverged();
      if (rises && !goal.pace().sharpens() && provesAtFullStress()) break;
      if (rises) dual = raiseStress();

      dual = climb(dual, rises ? goal.pace().residual() : RESIDUAL);
      progress.iterated(steps + 1L, cost - bound, tolerance(bound > 0 ? bound : cost));
    }
    response.plan(best);
  }

  private double dual() {
    return value - goal.conjugate(prices, stress);
  }

  /** F is never negative, so the dual at any stress up to the full one gives a bound. */
  private boolean proves(double dual) {
    if (dual / fullStress > bound) bound = dual / fullStress;
    return cost - bound <= tolerance(bound);
  }

  /**
   * The gap that is allowed at a cost. Rewards may bring the reported cost near 0, which narrows
   * the gap by up to a factor of 100.
   */
  private double tolerance(double size) {
    double reported = Math.abs(size + model.costOffset);
    return GAP * Math.min(size, Math.max(reported, size / 100)) + NEGLIGIBLE;
  }

  /** Where the loss dwarfs the divergence, the law at a lower stress may already be good enough. */
  private boolean provesAtFullStress() {
    Vectors.combine(prices, fullStress / stress - 1, prices, trial);
    double dual = response.plan(trial) - goal.conjugate(trial, fullStress);
    response.plan(prices);
    return proves(dual);
  }

  /** Goes on from the same law, or from a sharper one if the dual is higher there. */
  private double raiseStress() {
    double before = stress;
    stress = Math.min(fullStress, stress * goal.pace().rise());
    double kept = dual();
    if (!goal.pace().sharpens()) return kept;
    response.aimOutward();
    double sharper = tryAlong(prices, stress / before - 1, kept);
    if (sharper > kept) return sharper;
    response.plan(prices);
    return kept;
  }

  /** Takes one Newton step, halved until it gains enough, and returns the new dual. */
  private double climb(double dual, double residual) {
    goal.linearize(prices, stress, damping, response, system);
    system.solve(response, residual, goal.pace().products(), step);
    double slope = Vectors.dot(step, system.gradient);
    response.beginLineSearch(step);
    double length = 1;
    for (int i = 0; i < MOST_HALVINGS; i++, length /= 2) {
      double needed = dual + SUFFICIENT * length * slope;
      double reached = tryAlong(step, length, needed);
      if (reached > needed) {
        damping = i == 0 ? Math.max(1e-12, damping / 3) : Math.min(1000, 2 * damping / length);
        stalls = 0;
        return reached;
      }
    }
    response.plan(prices);
    stalls++;
    return dual;
  }

  /** Returns the dual at a point of the line, and moves there if it is above {@code needed}. */
  private double tryAlong(double[] direction, double length, double needed) {
    Vectors.combine(prices, length, direction, trial);
    double tried = response.planAlong(length, trial);
    double dual = tried - goal.conjugate(trial, stress);
    if (dual > needed) {
      double[] old = prices;
      prices = trial;
      trial = old;
      value = tried;
      assess();
    }
    return dual;
  }

  /** E[V_0] is the actions' divergence plus the prices paid. */
  private void assess() {
    response.computeMarginals();
    loss = goal.loss(response.marginals);
    for (int t = 1; t <= model.steps; t++) goal.observe(t, response.marginals[t], trial);
    divergence = value - Vectors.dot(prices, trial);
    if (divergence / fullStress + loss < cost) {
      cost = divergence / fullStress + loss;
      System.arraycopy(prices, 0, best, 0, best.length);
    }
  }

  private NotConvergedException notConverged() {
    return new NotConvergedException(
        model.place(),
        "after "
            + steps
            + " steps the objective's cost is "
            + Numbers.show(cost + model.costOffset)
            + " and its bound "
            + Numbers.show(bound + model.costOffset)
            + ", over 0.1% apart",
        "Raise effort, or lower the objective's weight");
  }
}
