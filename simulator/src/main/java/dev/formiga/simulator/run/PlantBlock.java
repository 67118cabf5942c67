package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Variation;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.simulator.context.MoveTable;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A block of plants, each with its state and the cost of its path so far. */
public final class PlantBlock {
  /** On a finite plant, the index of the state nearest to each point, or −1 if it is not finite. */
  public final int[] indices;

  public final double[] costs;
  private final Points points;

  /** The uniform draws that give the plants their varied constants, as [constant][item]. */
  private final double[][] draws;

  /** Whether the plants have moved on their grid since the points were written. */
  private boolean pointsAreStale;

  /** The plants whose state lies where the law does not reach. */
  final BitSet outsideLaw = new BitSet();

  /** The pose at which each robot's move ends. It is empty unless robots block each other. */
  private final int[] arrivals;

  private final RunContext run;
  private final TrialContext context;
  private final Channels channels;
  private final int first;
  private final Noise noise;

  /**
   * The position that each plant had in the block when the run began, or null while none has left.
   */
  private final int @Nullable [] originals;

  public PlantBlock(RunContext run, InitialStateSampler start, int first, int count) {
    this.run = run;
    originals = null;
    this.first = first;
    context = run.context();
    channels = run.measurements().channels;
    noise = run.noise(TrialStreams.Use.PLANTS, first);
    points = new Points(context.plant.states.dimension(), context.plant.varied.size(), count);
    indices = new int[context.plant.isFinite() ? count : 0];
    costs = new double[context.timeline.hasCost ? count : 0];
    arrivals = new int[context.scenario.robotsBlock() ? count : 0];
    start.draw(points, noise);
    draws = drawForConstants(count);
    setConstants();
    if (indices.length > 0)
      run.workspaces().with(workspace -> workspace.locator.locate(points, indices, outsideLaw));
  }

  /**
   * Some of an earlier block's plants, as they are now, for a run whose context may have changed.
   */
  public PlantBlock(RunContext run, PlantBlock earlier, int[] kept) {
    this.run = run;
    context = run.context();
    channels = run.measurements().channels;
    first = earlier.first;
    noise = earlier.noise;
    Points before = earlier.points();
    points = new Points(before.state.length, context.plant.varied.size(), kept.length);
    for (int v = 0; v < before.state.length; v++)
      points.state[v] = Items.select(before.state[v], kept);
    draws = new double[earlier.draws.length][];
    Arrays.setAll(draws, k -> Items.select(earlier.draws[k], kept));
    setConstants();
    indices = Items.select(earlier.indices, kept);
    costs = Items.select(earlier.costs, kept);
    arrivals = Items.select(earlier.arrivals, kept);
    for (int i = 0; i < kept.length; i++) outsideLaw.set(i, earlier.outsideLaw.get(kept[i]));
    originals =
        earlier.originals != null
            ? Items.select(earlier.originals, kept)
            : kept.length < before.count() ? kept : null;
  }

  /**
   * Where a plant is in this block, given its position when the run began. It is below 0 if the
   * plant has left.
   */
  public int itemOf(int original) {
    return originals == null ? original : Arrays.binarySearch(originals, original);
  }

  /** Constants that come from one table share their draws, so that they come from one row. */
  private double[][] drawForConstants(int count) {
    Map<String, double[]> rows = new HashMap<>();
    double[][] all = new double[context.plant.varied.size() - context.plant.followers.size()][];
    Arrays.setAll(
        all,
        k ->
            variation(k)
                .table()
                .map(table -> rows.computeIfAbsent(table, unused -> uniforms(count)))
                .orElseGet(() -> uniforms(count)));
    return all;
  }

  private Variation variation(int k) {
    return Objects.requireNonNull(
        context.scenario.simulation().vary().get(context.plant.varied.get(k)));
  }

  /**
   * Gives each plant its own constants around their true values, which an event may have changed.
   */
  private void setConstants() {
    for (int k = 0; k < draws.length; k++) {
      double nominal =
          context.plant.model.constants().getOrDefault(context.plant.varied.get(k), 0.0);
      Variation variation = variation(k);
      for (int i = 0; i < points.count(); i++)
        points.constants[k][i] = variation.value(nominal, draws[k][i]);
    }
    double[] own = new double[points.constants.length];
    for (int k = draws.length; k < own.length; k++) {
      Expression follower = context.plant.followers.get(k - draws.length);
      for (int i = 0; i < points.count(); i++)
        points.constants[k][i] = follower.evaluate(column(points.constants, i, own));
    }
  }

  private double[] uniforms(int count) {
    double[] draws = new double[count];
    Arrays.setAll(draws, i -> noise.nextDouble());
    return draws;
  }

  /** The plants' states. A plant on a grid keeps its index alone until someone asks for these. */
  public Points points() {
    if (pointsAreStale) {
      context.plant.points(indices, indices.length, points.state);
      pointsAreStale = false;
    }
    return points;
  }

  /** Copies one plant's state. */
  public void state(int item, double[] point) {
    if (pointsAreStale) context.plant.states.point(indices[item], point, 0);
    else points.get(item, point);
  }

  /**
   * Starts a robot in another state. Variables of its own that lie between the grid's points keep
   * their values, if the initial distribution allows those at the new pose.
   */
  public void restart(int item, int state) {
    int perPose = context.plant.model.mapMoves().orElseThrow().statesPerPose();
    int kept = state - state % perPose + indices[item] % perPose;
    boolean keeps =
        !context.plant.onGrid && indices[item] >= 0 && context.plant.mdp().initial()[kept] > 0;
    indices[item] = keeps ? kept : state;
    double[] point = context.plant.states.point(indices[item]);
    if (keeps) {
      setPose(item, point);
    } else {
      points.set(item, point);
      outsideLaw.clear(item);
    }
  }

  /** Sets the pose at which a robot's coming move ends, whatever the plant draws. */
  public void arriveAt(int item, int pose) {
    arrivals[item] = pose;
  }

  /** Copies a point's row and column, and its heading if it has one. */
  private void setPose(int item, double[] point) {
    int variables = context.plant.model.mapMoves().orElseThrow().posesPerCell() > 1 ? 3 : 2;
    for (int v = 0; v < variables; v++) points.state[v][item] = point[v];
  }

  /** Whether a plant's state lies where the law does not reach. */
  public boolean isOutsideLaw(int item) {
    return outsideLaw.get(item);
  }

  /** Records the states in the statistics and snapshots, and checks the conditions on them. */
  public void observe(StepContext step, Workspace workspace, StepStats stats, RunTotals totals) {
    int count = points().count();
    channels.addStates(stats, points.state, null, count, step.centre);
    workspace.checkConditions(step.t, points.state, null, points.constants, count, totals);
    workspace.breaches.states(step.t, points.state, points.constants, null, count, totals);
    run.measurements().meter.addStates(stats, step.t, points.state, points.constants, null, count);
    if (context.plant.isFinite()) run.snapshots().count(step.t, indices, null, count);
    else run.snapshots().sample(step.t, run.number(), first, points.state, count);
  }

  /** Moves each plant under its action, and charges it for the move. */
  public void move(StepContext step, Workspace workspace, AppliedActions actions) {
    Costs own = context.plant.costs;
    if (step.charged) own.running().ifPresent(cost -> charge(cost, step.tick, actions.columns()));
    if (arrivals.length > 0) moveAmongOthers(step, workspace, actions);
    else if (context.plant.onGrid) moveOnGrid(step, workspace, actions, step.charged);
    else if (context.plant.isFinite()) moveNearGrid(step, workspace, actions);
    else moveWithoutGrid(step, workspace, actions.columns());
    if (context.timeline.paysFinalCost(step.t))
      own.terminal().ifPresent(cost -> charge(cost, step.tick + 1, actions.columns()));
  }

  /** Draws the robots' own variables as usual, and gives them the poses that blocking left. */
  private void moveAmongOthers(StepContext step, Workspace workspace, AppliedActions actions) {
    int perPose = context.plant.model.mapMoves().orElseThrow().statesPerPose();
    int[] before = step.charged ? indices.clone() : indices;
    if (context.plant.onGrid) {
      moveOnGrid(step, workspace, actions, false);
      for (int i = 0; i < indices.length; i++)
        indices[i] = arrivals[i] * perPose + indices[i] % perPose;
    } else {
      workspace.dynamics().move(step.tick, points, actions.columns(), noise);
      for (int i = 0; i < indices.length; i++) {
        context.plant.states.point(arrivals[i] * perPose, workspace.next, 0);
        setPose(i, workspace.next);
      }
      workspace.locator.locate(points, indices, outsideLaw);
    }
    if (step.charged) chargeRounded(step, workspace, actions, before);
  }

  /** Moves the true plant of a finite design model, and charges it as the nearest states are. */
  private void moveNearGrid(StepContext step, Workspace workspace, AppliedActions actions) {
    int[] before = workspace.integers;
    System.arraycopy(indices, 0, before, 0, indices.length);
    workspace.dynamics().move(step.tick, points, actions.columns(), noise);
    workspace.locator.locate(points, indices, outsideLaw);
    if (step.charged) chargeRounded(step, workspace, actions, before);
  }

  private void chargeRounded(
      StepContext step, Workspace workspace, AppliedActions actions, int[] before) {
    double[] meanAction = column(actions.columns(), 0, workspace.action);
    step.model()
        .chargeRoundedMoves(before, actions.indices(), meanAction, indices, workspace.row, costs);
  }

  private void moveWithoutGrid(StepContext step, Workspace workspace, double[][] actions) {
    double[][] before = new double[step.charged ? points.state.length : 0][];
    for (int v = 0; v < before.length; v++) before[v] = points.state[v].clone();
    workspace.dynamics().move(step.tick, points, actions, noise);
    if (step.charged) workspace.densityCost().addMoves(step.tick, before, actions, points, costs);
  }

  /** Adds the user's cost, at the true states and actions. One that is not finite counts as +∞. */
  private void charge(Cost cost, int tick, double[][] actions) {
    double[] paid = new double[costs.length];
    cost.evaluate(tick, points(), actions, paid);
    for (int i = 0; i < paid.length; i++)
      costs[i] += Double.isFinite(paid[i]) ? paid[i] : Double.POSITIVE_INFINITY;
  }

  private void moveOnGrid(
      StepContext step, Workspace workspace, AppliedActions actions, boolean charged) {
    FiniteStageCost stageCost = step.model().stageCost;
    MoveTable table = step.model().moveTable();
    int[] taken = actions.indices();
    pointsAreStale = true;
    if (table != null) {
      int[] moves = workspace.integers;
      table.move(indices, taken, noise, moves, workspace.draws);
      if (charged && stageCost.chargesMoves()) table.charge(moves, indices, stageCost, costs);
      return;
    }
    Kernel.TransitionSampler sampler = step.model().sampler(workspace.action, workspace.row);
    double[][] columns = actions.columns();
    for (int i = 0; i < indices.length; i++) {
      double[] action = column(columns, i, workspace.action);
      int x = indices[i];
      indices[i] = sampler.draw(x, taken[i], noise);
      if (charged)
        costs[i] += stageCost.move(x, taken[i], action, indices[i], sampler.probability());
    }
  }

  /** Copies one item out of columns, and returns the copy. */
  public static double[] column(double[][] columns, int item, double[] point) {
    for (int v = 0; v < point.length; v++) point[v] = columns[v][item];
    return point;
  }

  /**
   * The pose of a robot that blocks others. One whose own variables are not finite is where its
   * last move ended.
   */
  public int pose(int item) {
    return indices[item] < 0
        ? arrivals[item]
        : indices[item] / context.plant.model.mapMoves().orElseThrow().statesPerPose();
  }
}
