package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.floor.RobotClass;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.output.PairTables;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A scenario on a finite plant, as arrays. Each is built when first asked for, and is shared: do
 * not change it. Tables over pairs are laid out by action, as [u][x].
 */
public final class FiniteMdp {
  /** The most weights of an ideal that depends on the step before: states² · actions. */
  private static final long CONDITIONAL_WEIGHTS = 4_000_000_000L;

  private final Scenario scenario;
  private final FinitePlant plant;
  private final Ideals.Finite ideals;
  private final PerStep<Kernel> kernel;
  private final PerStep<double[]> stateCost;
  private final PerStep<double[]> idealStateCost;
  private final CostTables costs;
  private final PerStep<double[][]> pairDivergence;
  private final PerStep<double[][]> pairCost;
  private final PerStep<double[][]> logIdealAction;
  private final PerStep<double[][]> logStatedIdealAction;
  private final PerStep<double[]> initial;

  /** The arrays of a scenario whose plant is finite. */
  public FiniteMdp(Scenario scenario) {
    this.scenario = scenario;
    this.plant = (FinitePlant) scenario.plant();
    this.ideals = (Ideals.Finite) scenario.ideals();
    Distribution state = ideals.state();
    boolean moves = state != null && state.uses("t");
    kernel = new PerStep<>(plant.changesWithTime(), plant.kernels());
    costs = new CostTables(scenario);
    idealStateCost = new PerStep<>(moves && !ideals.conditional(), this::buildIdealStateCost);
    stateCost =
        new PerStep<>(
            idealStateCost.varies() || costs.arrivalsChangeWithTime(), this::buildStateCost);
    pairDivergence =
        new PerStep<>(
            kernel.varies() || (moves && ideals.conditional()),
            t -> pairDivergence(t, kernel(t), actionPoints()));
    pairCost =
        !costs.chargesPairs()
            ? pairDivergence
            : new PerStep<>(
                pairDivergence.varies() || costs.pairsChangeWithTime(),
                t -> addTo(costs.pairs(t, actionPoints()), pairDivergence(t)));
    logIdealAction =
        new PerStep<>(ideals.action().uses("t"), t -> buildLogIdealAction(t, plant.blockedMoves()));
    logStatedIdealAction =
        new PerStep<>(logIdealAction.varies(), t -> buildLogIdealAction(t, BlockedMoves.NONE));
    initial = new PerStep<>(false, t -> buildInitial());
  }

  /** The scenario that it models. */
  public Scenario scenario() {
    return scenario;
  }

  /** The scenario's plant. */
  public FinitePlant plant() {
    return plant;
  }

  /** The ideals, as the scenario gives them. */
  public Ideals.Finite ideals() {
    return ideals;
  }

  /** The number of states. */
  public int states() {
    return plant.states().size();
  }

  /** The number of actions. */
  public int actions() {
    return plant.actions().size();
  }

  /**
   * The number of steps that a law has. Under {@code then: hold} there is one after the horizon,
   * which is the last move again with no final cost.
   */
  public int steps() {
    return scenario.schedule().steps() + (scenario.schedule().holds() ? 1 : 0);
  }

  /** The scenario's own t at a step, which differs from it only at a held step. */
  public int move(int t) {
    return scenario.schedule().holds() ? scenario.schedule().move(t) : t;
  }

  /** The plant's move from step t, under one agent's actions. */
  public Kernel kernel(int t) {
    return kernel.at(move(t));
  }

  /** Whether the actions' divergence is part of the cost. Under {@code traffic} it is not. */
  public boolean chargesEffort() {
    return !scenario.isRehearsed();
  }

  /** The robots as a floor on which they block each other sees them. The plant must have a map. */
  public RobotClass robotClass() {
    return new RobotClass(
        plant().mapMoves().orElseThrow(),
        initial(),
        scenario.swarm().agents(),
        scenario.location());
  }

  /** The distribution of x_0. */
  public double[] initial() {
    return initial.at(0);
  }

  /**
   * ln C_t(u|x), with no weight on a blocked move. It is −∞ for every action at a state where C
   * allows none.
   */
  public double[][] logIdealAction(int t) {
    return logIdealAction.at(move(t));
  }

  /** ln C_t(u|x) as the scenario states it, before the blocked moves are taken out. */
  public double[][] logStatedIdealAction(int t) {
    return (plant.blockedMoves().exist() ? logStatedIdealAction : logIdealAction).at(move(t));
  }

  /**
   * The cost of arriving at each state on the move from step t: −ln S_{t+1}(x'). It is 0 if there
   * is no S, or if S depends on the step before. D(s‖S) is its expectation plus {@link
   * #pairDivergence}.
   */
  public double[] idealStateCost(int t) {
    return idealStateCost.at(move(t));
  }

  /** {@link #idealStateCost} plus the scenario's own {@linkplain CostTables#arrival cost}. */
  public double[] stateCost(int t) {
    return costs.chargesArrivals() ? stateCost.at(t) : idealStateCost(t);
  }

  /** The part of D(s(·|x,u) ‖ S_{t+1}) that {@link #idealStateCost} leaves out. */
  public double[][] pairDivergence(int t) {
    return pairDivergence.at(move(t));
  }

  /** The scenario's own costs, and what it forbids. */
  public CostTables costs() {
    return costs;
  }

  /** {@link #pairDivergence} plus the scenario's own cost, if it has one. */
  public double[][] pairCost(int t) {
    return pairCost.at(move(t));
  }

  /** Whether {@link #pairCost} or the kernel depends on the step. */
  public boolean pairsChangeWithTime() {
    return pairCost.varies();
  }

  /** Whether anything depends on the step. */
  public boolean changesWithTime() {
    return pairCost.varies() || stateCost.varies() || logIdealAction.varies();
  }

  /** Whether C depends on the state. */
  boolean idealActionSeesState() {
    return plant.blockedMoves().exist() || idealActionNamesState();
  }

  private boolean idealActionNamesState() {
    return plant.states().variables().stream().anyMatch(ideals.action()::uses);
  }

  /** Writes ln S_{t+1}(·|state, action), for a scenario that has an S. */
  void logIdealState(int t, int state, double[] action, double[] out) {
    double[] given = new double[plant.states().dimension() + action.length + 1];
    plant.states().point(state, given, 0);
    System.arraycopy(action, 0, given, plant.states().dimension(), action.length);
    given[given.length - 1] = t + 1;
    Objects.requireNonNull(ideals.state()).logProbabilities(given, out);
  }

  /** Lists the point of every action. */
  private List<double[]> actionPoints() {
    return PairTables.actionsOf(plant);
  }

  /** {@link #pairCost} for a kernel whose actions are the given points. */
  public double[][] pairCost(int t, Kernel moves, List<double[]> actions) {
    double[][] divergence = pairDivergence(move(t), moves, actions);
    return costs.chargesPairs() ? addTo(costs.pairs(move(t), actions), divergence) : divergence;
  }

  private static double[][] addTo(double[][] sum, double[][] term) {
    for (int u = 0; u < sum.length; u++) Vectors.combine(sum[u], 1, term[u], sum[u]);
    return sum;
  }

  private double[][] pairDivergence(int t, Kernel moves, List<double[]> actions) {
    requireAffordableIdeal(actions.size());
    double[][] cost = new double[actions.size()][states()];
    if (ideals.state() == null) return cost;
    double[][] entropy = moves.entropy();
    for (int u = 0; u < cost.length; u++) {
      for (int x = 0; x < states(); x++) cost[u][x] = -entropy[u][x];
    }
    if (ideals.conditional()) addConditionalCost(t, moves, actions, cost);
    return cost;
  }

  private boolean idealStateNamesAction() {
    return plant.actions().variables().stream()
        .anyMatch(Objects.requireNonNull(ideals.state())::uses);
  }

  /** Refuses an ideal that names the step before and has too many weights. It builds nothing. */
  public void requireAffordableIdeal(int actionCount) {
    if (!ideals.conditional()) return;
    Limits.require(
        Objects.requireNonNull(ideals.state()).location().place(),
        (double) states() * states() * (idealStateNamesAction() ? actionCount : 1),
        CONDITIONAL_WEIGHTS,
        "weights of an ideal that names the step before",
        "Use fewer points");
  }

  private void addConditionalCost(int t, Kernel moves, List<double[]> actions, double[][] cost) {
    boolean acted = idealStateNamesAction();
    Parallel.ranges(
        states(),
        16,
        (from, to) -> {
          double[] logIdeal = new double[states()];
          Row row = new Row();
          for (int x = from; x < to; x++) {
            for (int u = 0; u < cost.length; u++) {
              if (u == 0 || acted) logIdealState(t, x, actions.get(u), logIdeal);
              moves.row(x, u, row);
              cost[u][x] -= row.dot(logIdeal);
            }
          }
        });
  }

  private double[] buildStateCost(int t) {
    double[] sum = new double[states()];
    Vectors.combine(idealStateCost(t), 1, costs.arrival(t), sum);
    return sum;
  }

  private double[] buildIdealStateCost(int t) {
    Distribution ideal = ideals.state();
    if (ideal == null || ideals.conditional()) return new double[states()];
    double[] cost = ideal.logProbabilitiesAt(t + 1);
    for (int x = 0; x < cost.length; x++) cost[x] = -cost[x];
    return cost;
  }

  private double[][] buildLogIdealAction(int t, BlockedMoves blocked) {
    Space space = plant.states();
    double[][] table = new double[actions()][states()];
    double[] given = new double[space.dimension() + 1];
    given[space.dimension()] = t;
    if (!idealActionNamesState()) {
      double[] stated = ideals.action().logProbabilities(given);
      for (int u = 0; u < stated.length; u++) Arrays.fill(table[u], stated[u]);
      for (int x = 0; blocked.exist() && x < states(); x++) {
        if (blocked.at(x).isEmpty()) continue;
        double[] logs = stated.clone();
        blocked.removeFromIdeal(x, logs);
        for (int u = 0; u < logs.length; u++) table[u][x] = logs[u];
      }
      return table;
    }
    Parallel.ranges(
        states(),
        1024,
        (from, to) -> {
          double[] at = given.clone();
          double[] logs = new double[actions()];
          for (int x = from; x < to; x++) {
            space.point(x, at, 0);
            ideals.action().logProbabilities(at, logs);
            blocked.removeFromIdeal(x, logs);
            for (int u = 0; u < logs.length; u++) table[u][x] = logs[u];
          }
        });
    return table;
  }

  private double[] buildInitial() {
    Distribution given = ideals.initial();
    return given != null ? given.probabilities() : longRunUnderIdeal();
  }

  /** {@code initial: nominal}: where a uniform start ends up when every step follows C. */
  private double[] longRunUnderIdeal() {
    double[][] law =
        Arrays.stream(logIdealAction(0))
            .map(logs -> Arrays.stream(logs).map(Math::exp).toArray())
            .toArray(double[][]::new);
    for (int x = 0; x < states(); x++) {
      if (Vectors.sum(Vectors.column(law, x)) > 0) continue;
      throw ideals
          .action()
          .location()
          .error(
              "ideal.action allows no action in some state, so it has no long run",
              "Forbid less, or give initial");
    }
    Coupling coupling = Coupling.of(this, Projection.FREE);
    return new ClosedLoop(
            coupling.kernel(0),
            coupling.meanActionDistribution(law),
            Vectors.filled(states(), 1.0 / states()),
            null)
        .limitingDistribution()
        .orElseThrow(
            () ->
                new NotConvergedException(
                    scenario.location().near("initial").place(),
                    "the plant mixes too slowly under ideal.action to find its long run",
                    "Give the first state's distribution"));
  }
}
