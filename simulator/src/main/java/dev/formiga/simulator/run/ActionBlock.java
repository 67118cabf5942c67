package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.simulator.context.ActionTable;
import dev.formiga.simulator.context.SimulatedPlant;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.StepStats;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A block of agents' actuators. Each holds its action until it is given another. */
public final class ActionBlock implements AppliedActions {
  /** The counters for each action. It is a power of two. */
  private static final int COUNTERS = 8;

  /** The number in the fleet of its first agent. */
  public final int first;

  public final int size;

  /** The agents' own plants, or the one that they share. */
  public final PlantBlock plants;

  public final Noise noise;

  /** ln c of each action in force, or NaN if it is not charged. It is made when first set. */
  private double[] logProbabilities = {};

  /** How many agents each item stands for, or null for one each. */
  public double @Nullable [] weights;

  /** The number of agents whose action in this step is not a fresh draw from the law. */
  private double idle;

  /** What each agent last gave the law. It is kept only for faulty robots that block each other. */
  public final @Nullable LawInputs lawInputs;

  /** The agents that {@link #idle} counts. */
  private final BitSet idleAgents = new BitSet();

  /** How often its agents have changed their actions, if the trial counts that. */
  public long switches;

  private final SimulatedPlant plant;
  private final Channels channels;

  private final boolean hasCost;

  /** Whether an action's index is read: to charge for it, or to move a plant on its grid. */
  private final boolean needsIndices;

  private final boolean shared;
  private final double[][] actions;
  private final int[] indices;

  /** Whether the indices have been drawn since the actions' points were written. */
  private boolean columnsAreStale;

  /** The table that agents draw from in this step, or null if each was given its action. */
  private @Nullable ActionTable followed;

  /** The agents that the table does not serve in this step. */
  private final BitSet unserved = new BitSet();

  private final double[][] before;

  /**
   * The ln c of a safe or repeated action. On a finite plant it is 0, as if the action had
   * probability 1. It is NaN, so that nothing is charged, for draws from the {@code nominal} law
   * and for continuous actions.
   */
  private final double idleLogProbability;

  public ActionBlock(RunContext run, PlantBlock plants, int first, int size) {
    this(run, plants, first, size, run.noise(TrialStreams.Use.AGENTS, first));
  }

  /** Some of an earlier block's agents, with the actions that they hold. */
  public ActionBlock(RunContext run, PlantBlock plants, ActionBlock earlier, int[] kept) {
    this(run, plants, earlier.first, kept.length, earlier.noise);
    double[][] held = earlier.columns();
    for (int v = 0; v < actions.length; v++) actions[v] = Items.select(held[v], kept);
    columnsAreStale = false;
    System.arraycopy(Items.select(earlier.indices, kept), 0, indices, 0, indices.length);
    for (int v = 0; v < before.length; v++) before[v] = Items.select(earlier.before[v], kept);
    logProbabilities = Items.select(earlier.logProbabilities, kept);
    weights = earlier.weights;
    switches = earlier.switches;
  }

  private ActionBlock(RunContext run, PlantBlock plants, int first, int size, Noise noise) {
    TrialContext context = run.context();
    this.first = first;
    this.size = size;
    this.plants = plants;
    plant = context.plant;
    this.noise = noise;
    actions = new double[context.plant.actions.dimension()][plant.isFinite() ? 0 : size];
    columnsAreStale = plant.isFinite();
    channels = run.measurements().channels;
    hasCost = context.timeline.hasCost;
    needsIndices = context.plant.onGrid || (hasCost && context.plant.isFinite());
    shared = context.size.shared;
    indices = new int[plant.isFinite() ? size : 0];
    before = new double[run.measurements().countsSwitches ? actions.length : 0][size];
    lawInputs =
        context.faults.any() && context.scenario.robotsBlock()
            ? new LawInputs(size, plant.states.dimension())
            : null;
    idleLogProbability =
        context.plant.isFinite()
                && !(context.controller.fitted.safeAction() instanceof SafeAction.Nominal)
            ? 0
            : Double.NaN;
    if (plant.isFinite() && context.plant.actions instanceof ProductSpace grid)
      Arrays.fill(indices, grid.nearest(new double[actions.length]));
  }

  @Override
  public double[][] columns() {
    if (columnsAreStale) {
      for (int v = 0; v < actions.length; v++) {
        double[] values = plant.actionPoints[v];
        if (actions[v].length < size) actions[v] = new double[size];
        double[] column = actions[v];
        for (int i = 0; i < size; i++) column[i] = values[indices[i]];
      }
      columnsAreStale = false;
    }
    return actions;
  }

  @Override
  public int[] indices() {
    return indices;
  }

  /**
   * Where an agent is in this block, given its position when the run began. It is below 0 if the
   * agent has left.
   */
  public int itemOf(int original) {
    return shared ? original : plants.itemOf(original);
  }

  /** Sets an agent's actuator to any point. */
  public void set(int agent, double[] action) {
    double[][] columns = columns();
    for (int v = 0; v < action.length; v++) columns[v][agent] = action[v];
    if (needsIndices) indices[agent] = plant.actions.nearest(action);
  }

  /** Sets an agent's actuator to the action with index u. */
  public void set(int agent, int u) {
    double[][] columns = columns();
    for (int v = 0; v < columns.length; v++) columns[v][agent] = plant.actionPoints[v][u];
    if (plant.isFinite()) indices[agent] = u;
  }

  /**
   * Has the agents draw their actions from a table, at their own plants' states. The draws are made
   * as the step is {@link #record recorded}, so that one pass over the block also moves its plants.
   *
   * @return the agents that must be given their actions instead, which with no table is all of them
   */
  public BitSet follow(@Nullable ActionTable table) {
    followed = table;
    unserved.clear();
    if (table == null) {
      unserved.set(0, size);
    } else {
      unserved.or(plants.outsideLaw);
      table.markBlocked(plants.indices, unserved);
    }
    return unserved;
  }

  /**
   * Records the step's actions, and charges each to its agent's own plant.
   *
   * @param agents how many agents the block stands for
   * @return the block's total effort if the plant is shared, and otherwise 0
   */
  public double record(StepContext step, Workspace workspace, StepStats stats, double agents) {
    stats.add(channels.idle, idle / agents, agents);
    idle = 0;
    idleAgents.clear();
    ActionTable table = followed;
    followed = null;
    double effort = 0;
    if (table == null) effort = chargeEach(step, workspace);
    else if (unserved.isEmpty()) drawAll(step, table, workspace);
    else drawServed(step, table, workspace);
    countSwitches(step.t);
    if (table != null && unserved.isEmpty() && size >= COUNTERS * plant.actions.size()) {
      double[] counts = countByAction(workspace.integers);
      channels.addActions(stats, plant.actionPoints, counts, counts.length);
    } else {
      channels.addActions(stats, columns(), weights, size);
    }
    return effort;
  }

  private double chargeEach(StepContext step, Workspace workspace) {
    double total = 0;
    for (int i = 0; step.charged && i < size; i++) {
      double weight = weights == null ? 1 : weights[i];
      if (!shared) plants.costs[i] += effort(step, workspace, i, i);
      else if (weight > 0) total += weight * effort(step, workspace, i, 0);
    }
    return total;
  }

  private void drawAll(StepContext step, ActionTable table, Workspace workspace) {
    table.draw(plants.indices, size, noise, indices, workspace.draws);
    columnsAreStale = true;
    if (step.charged) chargeAll(table, plants.indices, plants.costs);
  }

  private void chargeAll(ActionTable table, int[] states, double[] costs) {
    for (int i = 0; i < size; i++) costs[i] += table.effort(states[i], indices[i]);
  }

  /** Draws for the whole block, and keeps the draws of the agents that the table serves. */
  private void drawServed(StepContext step, ActionTable table, Workspace workspace) {
    int[] states = workspace.integers;
    int[] taken = workspace.moreIntegers;
    for (int i = 0; i < size; i++) states[i] = Math.max(0, plants.indices[i]);
    table.draw(states, size, noise, taken, workspace.draws);
    for (int i = unserved.nextClearBit(0); i < size; i = unserved.nextClearBit(i + 1)) {
      set(i, taken[i]);
      if (step.charged) plants.costs[i] += table.effort(states[i], taken[i]);
    }
    for (int i = unserved.nextSetBit(0); step.charged && i >= 0; i = unserved.nextSetBit(i + 1))
      plants.costs[i] += effort(step, workspace, i, i);
  }

  /** Neighbours add to different counters, so that one addition need not wait for the last. */
  private double[] countByAction(int[] counters) {
    double[] counts = new double[plant.actions.size()];
    Arrays.fill(counters, 0, COUNTERS * counts.length, 0);
    for (int i = 0; i < size; i++) counters[COUNTERS * indices[i] + (i & (COUNTERS - 1))]++;
    for (int k = 0; k < COUNTERS * counts.length; k++) counts[k / COUNTERS] += counters[k];
    return counts;
  }

  /** w·ln(c/C) of an agent's action, taken at the state of one of the block's plants. */
  private double effort(StepContext step, Workspace workspace, int agent, int item) {
    double logProbability = logProbabilities()[agent];
    if (Double.isNaN(logProbability)) return 0;
    if (!plant.isFinite())
      return workspace
          .densityCost()
          .effort(step.tick, PlantBlock.column(actions, agent, workspace.action), logProbability);
    int x = plants.indices[item];
    return x < 0
        ? Double.POSITIVE_INFINITY
        : step.model().stageCost.effort(x, indices[agent], logProbability);
  }

  /** Notes that an agent's action is not a fresh draw from the law. */
  public void markIdle(int agent) {
    idle += weights == null ? 1 : weights[agent];
    idleAgents.set(agent);
    if (hasCost) setLogProbability(agent, idleLogProbability);
  }

  /** Whether an agent's action in this step is not a fresh draw from the law. */
  public boolean isIdle(int agent) {
    return idleAgents.get(agent);
  }

  /** Sets ln c of an agent's action. */
  public void setLogProbability(int agent, double logProbability) {
    logProbabilities()[agent] = logProbability;
  }

  private double[] logProbabilities() {
    if (logProbabilities.length < size) logProbabilities = new double[size];
    return logProbabilities;
  }

  /** Counts the agents whose action differs from the step before's. */
  private void countSwitches(int t) {
    if (before.length == 0) return;
    double[][] now = columns();
    if (t > 0) switches += before.length == 1 ? changes(before[0], now[0]) : changes(before, now);
    for (int v = 0; v < before.length; v++) System.arraycopy(now[v], 0, before[v], 0, size);
  }

  private int changes(double[][] old, double[][] now) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      int changed = 0;
      for (int v = 0; v < old.length; v++) changed |= differs(old[v][i], now[v][i]);
      count += changed;
    }
    return count;
  }

  private int changes(double[] old, double[] now) {
    int count = 0;
    for (int i = 0; i < size; i++) count += differs(old[i], now[i]);
    return count;
  }

  /** 1 if two values differ and otherwise 0, from the sign bit, with no branch to mispredict. */
  private static int differs(double a, double b) {
    return (int) (-Double.doubleToRawLongBits(Math.abs(a - b)) >>> 63);
  }
}
