package dev.formiga.control.solve.population;

/**
 * A point of the concave dual, E[V_0] − Σ F*(p), and the damped Newton steps that raise it. A
 * limit's prices stay on their side of 0. The fleet always holds the law of the present prices.
 */
final class DualAscent {
  private static final int MAX_HALVINGS = 40;

  /** A step must gain this share of what the slope predicts. */
  private static final double SUFFICIENT = 0.2;

  private static final double FIRST_DAMPING = 0.01;

  final FleetResponse fleet;

  /** The statistics of the present law. */
  final double[][][] measured;

  private final NewtonSystem system;
  private final double[][][] step;

  /** The prices and the effort from which the effort last fell. Both are 0 before it has. */
  private final double[][][] centre;

  private double centreEffort;
  private double[][][] prices;
  private double[][][] trial;
  private Losses losses;
  private FleetResponse.AgentCosts agentCosts = new FleetResponse.AgentCosts(0, 0);
  private double dual;
  private double loss;
  private double damping = FIRST_DAMPING;

  DualAscent(FleetResponse fleet, Losses losses) {
    this.fleet = fleet;
    this.losses = losses;
    system = new NewtonSystem(fleet, losses.table);
    measured = Prices.zeros(losses.table);
    prices = Prices.zeros(losses.table);
    trial = Prices.zeros(losses.table);
    step = Prices.zeros(losses.table);
    centre = Prices.zeros(losses.table);
  }

  /** The present prices. The next step overwrites them. */
  double[][][] prices() {
    return prices;
  }

  double dual() {
    return dual;
  }

  /** Σ F under the present law. */
  double loss() {
    return loss;
  }

  /** The present law's cost, at the efforts that the classes state. */
  double cost() {
    return agentCosts.atOwnEffort() + loss;
  }

  /** What the present law saves by passing limits, to first order. */
  double saving() {
    return losses.saving(prices, measured);
  }

  /**
   * How far the present law and prices are from the optimum at the effort that they were planned
   * for. Passing a limit counts against them, just as leaving a priced one slack does.
   */
  double gap() {
    return agentCosts.atPlannedEffort() + loss + 2 * saving() - dual;
  }

  /** Starts afresh from some prices, with every class's effort raised to at least this one. */
  void restart(Losses others, double[][][] start, double leastEffort) {
    losses = others;
    damping = FIRST_DAMPING;
    Prices.copy(start, trial);
    Prices.clear(centre);
    centreEffort = 0;
    fleet.raiseEffortTo(leastEffort);
    accept(fleet.plan(trial) - losses.conjugate(trial));
  }

  /**
   * Lowers the effort. The prices move along a straight line: through those at the last two efforts
   * if it {@code extrapolates}, and otherwise towards 0 with the effort, which keeps the law. They
   * stay as they are if that gives a higher dual.
   */
  void lowerEffort(double leastEffort, boolean extrapolates) {
    double effort = fleet.leastEffort();
    double length = (leastEffort - effort) / (effort - centreEffort);
    fleet.beginSecant(centreEffort == 0);
    Prices.combine(prices, -1, centre, step);
    if (extrapolates) Prices.copy(prices, centre);
    centreEffort = extrapolates ? effort : 0;
    fleet.raiseEffortTo(leastEffort);
    double kept = tryAlong(step, 0);
    double extrapolated = tryAlong(step, length);
    accept(extrapolated >= kept ? extrapolated : tryAlong(step, 0));
  }

  /**
   * The dual at a lower effort, for the prices that {@link #lowerEffort} would extrapolate to. The
   * present prices and effort stay.
   */
  double dualAt(double leastEffort) {
    double effort = fleet.leastEffort();
    Prices.combine(prices, -1, centre, step);
    moveTrial(step, (leastEffort - effort) / (effort - centreEffort));
    fleet.raiseEffortTo(leastEffort);
    double there = fleet.plan(trial) - losses.conjugate(trial);
    fleet.raiseEffortTo(effort);
    fleet.plan(prices);
    return there;
  }

  /**
   * Takes one Newton step, halved until it gains enough. Returns false if none does.
   *
   * @param residual how far to solve the Newton system, as a squared norm
   */
  boolean newtonStep(double residual, int maxProducts) {
    system.linearize(losses.table, prices, measured, damping);
    system.solve(residual, maxProducts, step);
    fleet.beginLine(step);
    double base = Prices.dot(system.gradient, prices);
    double length = 1;
    for (int i = 0; i < MAX_HALVINGS; i++, length /= 2) {
      moveTrial(step, length);
      double predicted = Prices.dot(system.gradient, trial) - base;
      if (predicted < 0) continue;
      double reached = planTrial(length);
      if (reached > dual + SUFFICIENT * predicted) {
        damping = i == 0 ? Math.max(1e-12, damping / 3) : Math.min(1e9, 2 * damping / length);
        accept(reached);
        return true;
      }
    }
    accept(tryAlong(step, 0));
    damping = Math.max(1, damping);
    return false;
  }

  private double tryAlong(double[][][] direction, double length) {
    moveTrial(direction, length);
    return planTrial(length);
  }

  private void moveTrial(double[][][] direction, double length) {
    Prices.combine(prices, length, direction, trial);
    system.clamp(trial);
  }

  private double planTrial(double length) {
    return fleet.planAlong(length, trial, system.rows) - losses.conjugate(trial);
  }

  /** Moves to the trial prices, for which the fleet has just planned. */
  private void accept(double reached) {
    double[][][] old = prices;
    prices = trial;
    trial = old;
    dual = reached;
    agentCosts = fleet.measure(prices, measured);
    loss = losses.loss(measured);
  }
}
