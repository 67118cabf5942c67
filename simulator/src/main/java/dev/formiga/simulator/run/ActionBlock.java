package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.simulator.context.SimulatedPlant;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import org.jspecify.annotations.Nullable;

/** A block of agents' actuators. Each holds its action until it is given another. */
public final class ActionBlock {
  /** The number in the fleet of its first agent. */
  public final int first;

  public final int size;

  /** The agents' own plants, or the one that they share. */
  public final PlantBlock plants;

  public final Noise noise;

  /** The action in force for each agent, as [variable][agent]. */
  public final double[][] actions;

  /** On a finite plant with a cost, the index of the action nearest to each. Otherwise empty. */
  public final int[] indices;

  /** ln c of each action in force, or NaN if it is not charged. Empty if there is no cost. */
  public final double[] logProbabilities;

  /** How many agents each item stands for, or null for one each. */
  public double @Nullable [] weights;

  /** The number of agents whose action in this step is not a fresh draw from the law. */
  public double idle;

  public long switches;
  private final SimulatedPlant plant;
  private final double[][] before;

  /**
   * The ln c of a safe or repeated action. On a finite plant it is 0, as if the action had
   * probability 1. It is NaN, so that nothing is charged, for draws from the {@code nominal} law
   * and for continuous actions.
   */
  private final double idleLogProbability;

  public ActionBlock(RunContext run, PlantBlock plants, int first, int size) {
    TrialContext context = run.context();
    this.first = first;
    this.size = size;
    this.plants = plants;
    plant = context.plant;
    noise = run.noise(TrialStreams.Use.AGENTS, first);
    actions = new double[context.plant.actions.dimension()][size];
    indices = new int[plant.isFinite() && context.timeline.hasCost ? size : 0];
    logProbabilities = new double[context.timeline.hasCost ? size : 0];
    before = new double[run.measurements().countsSwitches ? actions.length : 0][size];
    idleLogProbability =
        context.plant.isFinite()
                && !(context.controller.fitted.safeAction() instanceof SafeAction.Nominal)
            ? 0
            : Double.NaN;
    if (context.plant.actions instanceof ProductSpace grid) {
      int rest = grid.nearest(new double[actions.length]);
      for (int agent = 0; agent < size; agent++) set(agent, rest);
    }
  }

  /** Sets an agent's actuator to any point. */
  public void set(int agent, double[] action) {
    for (int v = 0; v < action.length; v++) actions[v][agent] = action[v];
    if (indices.length > 0) indices[agent] = plant.actions.nearest(action);
  }

  /** Sets an agent's actuator to the action with index u. */
  public void set(int agent, int u) {
    for (int v = 0; v < actions.length; v++) actions[v][agent] = plant.actionPoints[v][u];
    if (indices.length > 0) indices[agent] = u;
  }

  /** Sets every actuator to the action whose index is given. */
  public void setAll(int[] taken) {
    for (int v = 0; v < actions.length; v++) {
      for (int i = 0; i < size; i++) actions[v][i] = plant.actionPoints[v][taken[i]];
    }
    System.arraycopy(taken, 0, indices, 0, indices.length);
  }

  /** w·ln(c/C) of an agent's action, taken at the state of one of the block's plants. */
  public double effort(StepContext step, Workspace workspace, int agent, int item) {
    double logProbability = logProbabilities[agent];
    if (Double.isNaN(logProbability)) return 0;
    if (!plant.isFinite())
      return workspace
          .linear()
          .effort(PlantBlock.column(actions, agent, workspace.action), logProbability);
    int x = plants.indices[item];
    return x < 0
        ? Double.POSITIVE_INFINITY
        : step.model().stageCost.effort(x, indices[agent], logProbability);
  }

  /** Notes that an agent's action is not a fresh draw from the law. */
  public void markIdle(int agent) {
    idle += weights == null ? 1 : weights[agent];
    if (logProbabilities.length > 0) logProbabilities[agent] = idleLogProbability;
  }

  /** Counts the agents whose action differs from the step before's. */
  public void countSwitches(int t) {
    for (int i = 0; t > 0 && before.length > 0 && i < size; i++) {
      int changed = 0;
      for (int v = 0; v < before.length; v++) changed |= before[v][i] != actions[v][i] ? 1 : 0;
      switches += changed;
    }
    for (int v = 0; v < before.length; v++) System.arraycopy(actions[v], 0, before[v], 0, size);
  }
}
