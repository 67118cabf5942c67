package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.simulator.context.MoveTable;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;

/** A block of plants, each with its state and the cost of its path so far. */
public final class PlantBlock {
  public final Points points;

  /** On a finite plant, the index of the state nearest to each point, or −1 if it is not finite. */
  public final int[] indices;

  /** Whether some state lies where the law does not reach. */
  public boolean hasStateOutsideLaw;

  public final double[] costs;
  private final RunContext run;
  private final TrialContext context;
  private final Channels channels;
  private final int first;
  private final Noise noise;

  public PlantBlock(RunContext run, InitialStateSampler start, int first, int count) {
    this.run = run;
    this.first = first;
    context = run.context();
    channels = run.measurements().channels;
    noise = run.noise(TrialStreams.Use.PLANTS, first);
    points = new Points(context.plant.states.dimension(), context.plant.varied.size(), count);
    indices = new int[context.plant.isFinite() ? count : 0];
    costs = new double[context.timeline.hasCost ? count : 0];
    start.draw(points, noise);
    for (int k = 0; k < context.plant.varied.size(); k++) {
      double nominal =
          context.plant.model.constants().getOrDefault(context.plant.varied.get(k), 0.0);
      double variation =
          context.scenario.simulation().vary().getOrDefault(context.plant.varied.get(k), 0.0);
      for (int i = 0; i < count; i++)
        points.constants[k][i] = nominal * (1 + variation * (2 * noise.nextDouble() - 1));
    }
    locate(new double[context.plant.states.dimension()]);
  }

  private void locate(double[] point) {
    hasStateOutsideLaw = false;
    for (int i = 0; i < indices.length; i++) {
      points.get(i, point);
      indices[i] = context.plant.states.locate(point);
      if (indices[i] >= 0) continue;
      hasStateOutsideLaw = true;
      indices[i] = context.plant.states.nearest(point);
    }
  }

  /** Records the states in the statistics and snapshots, and checks the conditions on them. */
  public void observe(StepContext step, Workspace workspace, StepStats stats, RunTotals totals) {
    int count = points.count();
    channels.addStates(stats, points.state, null, count, step.centre);
    workspace.checkConditions(step.t, points.state, null, count, totals);
    workspace.breaches.states(step.t, points.state, null, count, totals);
    if (context.plant.isFinite()) run.snapshots().count(step.t, indices, null, count);
    else run.snapshots().sample(step.t, run.number(), first, points.state, count);
    if (context.output == null) return;
    double[] outputs = workspace.outputs(points);
    double[] listed = context.output.values();
    double sum = 0;
    for (int i = 0; i < count; i++)
      sum += outputs != null ? outputs[i] : indices[i] < 0 ? Double.NaN : listed[indices[i]];
    stats.add(channels.output, sum / count, count);
  }

  /**
   * Moves each plant under its action, and charges it for the move.
   *
   * @param actions as [variable][item]
   * @param taken on a finite plant with a cost, each action's index, or −1 for a swarm's mean
   */
  public void move(StepContext step, Workspace workspace, double[][] actions, int[] taken) {
    if (step.charged) context.scenario.cost().ifPresent(cost -> charge(cost, step.tick, actions));
    if (context.plant.onGrid) {
      moveOnGrid(step, workspace, actions, taken);
      return;
    }
    int[] before = step.charged ? indices.clone() : indices;
    double[][] was =
        new double[step.charged && !context.plant.isFinite() ? points.state.length : 0][];
    for (int v = 0; v < was.length; v++) was[v] = points.state[v].clone();
    workspace.dynamics().move(step.tick, points, actions, noise);
    locate(workspace.state);
    for (int i = 0; step.charged && i < costs.length; i++) {
      double[] action = column(actions, i, workspace.action);
      if (!context.plant.isFinite()) {
        costs[i] +=
            workspace
                .linear()
                .move(
                    column(was, i, workspace.state),
                    action,
                    column(points.state, i, workspace.next));
      } else if (before[i] < 0 || indices[i] < 0) {
        costs[i] = Double.POSITIVE_INFINITY;
      } else {
        costs[i] +=
            step.model().roundedMove(before[i], taken[i], action, indices[i], workspace.row);
      }
    }
  }

  /** Adds the user's cost, at the true states and actions. One that is not finite counts as +∞. */
  private void charge(Cost cost, int tick, double[][] actions) {
    double[] paid = new double[costs.length];
    cost.evaluate(tick, points, actions, paid);
    for (int i = 0; i < paid.length; i++)
      costs[i] += Double.isFinite(paid[i]) ? paid[i] : Double.POSITIVE_INFINITY;
  }

  private void moveOnGrid(StepContext step, Workspace workspace, double[][] actions, int[] taken) {
    MoveTable table = step.moveTable();
    if (table != null) {
      table.move(indices, taken, step.charged ? costs : null, noise);
    } else {
      FiniteStageCost stageCost = step.model().stageCost;
      Kernel.TransitionSampler sampler = step.model().sampler(workspace.action, workspace.row);
      for (int i = 0; i < indices.length; i++) {
        double[] action = column(actions, i, workspace.action);
        int x = indices[i];
        indices[i] = sampler.draw(x, taken[i], noise);
        if (step.charged)
          costs[i] += stageCost.move(x, taken[i], action, indices[i], sampler.probability());
      }
    }
    context.plant.points(indices, indices.length, points.state);
  }

  /** Copies one item out of columns, and returns the copy. */
  public static double[] column(double[][] columns, int item, double[] point) {
    for (int v = 0; v < point.length; v++) point[v] = columns[v][item];
    return point;
  }
}
