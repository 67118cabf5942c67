package dev.formiga.control.solve.population;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.NewtonSystem;
import dev.formiga.control.model.population.PopulationLoss;

/**
 * Maximises a loss's concave dual by damped Newton steps, until the law's cost is close to the
 * bound that the dual proves. At a small effort the dual is nearly polyhedral, so it starts at a
 * low penalty and follows the optimum as that rises.
 */
final class DualNewton {
  /** The relative gap at which it stops. The promise is 0.1%; the rest is for storing the law. */
  private static final double GAP = 8e-4;

  /** A gap in nats that is enough where the best cost is 0. */
  private static final double NEGLIGIBLE = 1e-9;

  private static final int MAX_STEPS = 5000;
  private static final int MAX_HALVINGS = 50;

  /** A step must gain this share of what the slope predicts. */
  private static final double SUFFICIENT = 0.2;

  /** How far a Newton system is solved, as a squared norm. */
  private static final double RESIDUAL = 0.1;

  private final PopulationProblem problem;
  private final PopulationLoss populationLoss;
  private final BestResponse response;
  private final NewtonSystem system;
  private final double fullPenalty;
  private final double[] step;
  private double[] prices;
  private double[] trial;
  private double penalty;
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

  DualNewton(PopulationProblem problem, BestResponse response) {
    this.problem = problem;
    populationLoss = problem.loss;
    this.response = response;
    system = new NewtonSystem(problem.model, populationLoss.size());
    fullPenalty = 1 / problem.mdp.scenario().effort();
    prices = new double[populationLoss.size()];
    trial = new double[populationLoss.size()];
    step = new double[populationLoss.size()];
    best = new double[populationLoss.size()];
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
    updateCost();
    penalty = Math.min(fullPenalty, populationLoss.initialPenalty(response.flow.marginals));
    for (double dual = dual(); !proves(dual); steps++) {
      boolean centred =
          divergence + penalty * loss - dual <= populationLoss.continuation().centred() * dual;
      boolean rises = penalty < fullPenalty && (centred || stalls > 0);
      if (steps == MAX_STEPS || (!rises && stalls > 1)) throw notConverged();
      if (rises && !populationLoss.continuation().sharpens() && provesAtFullPenalty()) break;
      if (rises) dual = raisePenalty();

      dual = newtonStep(dual, rises ? populationLoss.continuation().residual() : RESIDUAL);
      progress.iterated(steps + 1L, cost - bound, tolerance(bound > 0 ? bound : cost));
    }
    response.plan(best);
  }

  private double dual() {
    return value - populationLoss.conjugate(prices, penalty);
  }

  /** F is never negative, so the dual at any penalty up to the full one gives a bound. */
  private boolean proves(double dual) {
    if (dual / fullPenalty > bound) bound = dual / fullPenalty;
    return cost - bound <= tolerance(bound);
  }

  /**
   * The gap that is allowed at a cost. Rewards may bring the reported cost near 0, which narrows
   * the gap by up to a factor of 100.
   */
  private double tolerance(double size) {
    double reported = Math.abs(size + problem.costOffset);
    return GAP * Math.min(size, Math.max(reported, size / 100)) + NEGLIGIBLE;
  }

  /**
   * Where the loss dwarfs the divergence, the law at a lower penalty may already be good enough.
   */
  private boolean provesAtFullPenalty() {
    Vectors.combine(prices, fullPenalty / penalty - 1, prices, trial);
    double dual = response.plan(trial) - populationLoss.conjugate(trial, fullPenalty);
    response.plan(prices);
    return proves(dual);
  }

  /** Goes on from the same law, or from a sharper one if the dual is higher there. */
  private double raisePenalty() {
    double before = penalty;
    penalty = Math.min(fullPenalty, penalty * populationLoss.continuation().rise());
    double kept = dual();
    if (!populationLoss.continuation().sharpens()) return kept;
    response.beginScalingSearch();
    double sharper = tryAlong(prices, penalty / before - 1, kept);
    if (sharper > kept) return sharper;
    response.plan(prices);
    return kept;
  }

  /** Takes one Newton step, halved until it gains enough, and returns the new dual. */
  private double newtonStep(double dual, double residual) {
    populationLoss.linearize(prices, penalty, damping, response.flow, system);
    system.solve(
        (change, out) -> response.hessianProduct(change, system.weights, out),
        residual,
        populationLoss.continuation().products(),
        step);
    double slope = Vectors.dot(step, system.gradient);
    response.beginLineSearch(step);
    double length = 1;
    for (int i = 0; i < MAX_HALVINGS; i++, length /= 2) {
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
    double dual = tried - populationLoss.conjugate(trial, penalty);
    if (dual > needed) {
      double[] old = prices;
      prices = trial;
      trial = old;
      value = tried;
      updateCost();
    }
    return dual;
  }

  /** E[V_0] is the actions' divergence plus the prices paid. */
  private void updateCost() {
    response.flow.computeMarginals();
    loss = populationLoss.loss(response.flow.marginals);
    for (int t = 1; t <= problem.model.steps; t++)
      populationLoss.observe(t, response.flow.marginals[t], trial);
    divergence = value - Vectors.dot(prices, trial);
    if (divergence / fullPenalty + loss < cost) {
      cost = divergence / fullPenalty + loss;
      System.arraycopy(prices, 0, best, 0, best.length);
    }
  }

  private NotConvergedException notConverged() {
    return new NotConvergedException(
        problem.place(),
        "after "
            + steps
            + " steps the objective's cost is "
            + Numbers.show(cost + problem.costOffset)
            + " and its bound "
            + Numbers.show(bound + problem.costOffset)
            + ", over 0.1% apart",
        "Raise effort, or lower the objective's weight");
  }
}
