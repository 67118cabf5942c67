package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.VirtualBroadcaster;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of identical, independent agents on a finite plant, recorded as flows between states. What
 * is kept grows with the states, and a subclass decides how the flows are drawn.
 */
abstract class FlowRun implements ClosedLoopRun {
  /** Occupied states are worked on this many at a time. */
  private static final int GROUP_SIZE = 64;

  RunContext run;
  TrialContext context;
  private final Channels channels;
  final OccupancyCosts pathCosts;
  final RunTotals totals;

  private SensorModel sensorModel;
  private final Noise readings;
  private final @Nullable VirtualBroadcaster broadcaster;
  private final List<StateGroup> groups = new ArrayList<>();

  private OccupancyObserver observer;

  private long lawTime;
  private double zeta;

  /** This step's cumulative probabilities, if the law is a table and there is no feedback. */
  private @Nullable IntBuffer cumulative;

  /** The random stream and the flows that belong to one group of occupied states. */
  record StateGroup(Noise noise, Flows flows) {}

  /** Work on the occupied states at the positions from {@code from} up to {@code to}. */
  interface StateTask {
    void run(int from, int to, StateGroup group, Workspace workspace);
  }

  FlowRun(RunContext run, SensorModel sensorModel) {
    this.run = run;
    this.sensorModel = sensorModel;
    context = run.context();
    channels = run.measurements().channels;
    totals = new RunTotals(context, run.measurements());
    readings = run.noise(TrialStreams.Use.READINGS, 0);
    broadcaster = context.broadcaster.needsReadings ? VirtualBroadcaster.of(run) : null;
    int[] counts = new int[context.plant.states.size()];
    CountSampler.multinomial(
        context.size.agents,
        context.plant.mdp().initial(),
        counts.length,
        run.noise(TrialStreams.Use.PLANTS, 0),
        counts);
    pathCosts = new OccupancyCosts(counts.length, counts, context.size.agents);
    observer = new OccupancyObserver(run, totals);
  }

  @Override
  public void continueIn(RunContext next) {
    run = next;
    context = next.context();
    sensorModel = new SensorModel(context);
    totals.continueIn(context);
    observer = new OccupancyObserver(run, totals);
    if (broadcaster != null) broadcaster.continueIn(context);
  }

  /** Fills the flows of a step, through {@link #forOccupiedStates}. */
  abstract void move(StepContext step);

  /** The state of one of the agents whose path is recorded, or −1 if it has left. */
  abstract int follower(int number);

  @Override
  public final StepStats observe(StepContext step) {
    StepStats stats = channels.newStats();
    run.workspaces().with(workspace -> observe(step, workspace, stats));
    return stats;
  }

  @Override
  public final void act(StepContext step, StepStats stats) {
    if (step.last) return;
    broadcast(step, stats);
    int lawStep = context.controller.fitted.schedule().lawStep(lawTime);
    TableLaw table = context.controller.fitted.law().storedTable().orElse(null);
    cumulative =
        zeta == 0 && lawStep >= 0 && table != null && table.dependsOnState()
            ? table.totals(lawStep)
            : null;
    int used = (pathCosts.occupancy.size - 1) / GROUP_SIZE + 1;
    while (groups.size() < used)
      groups.add(
          new StateGroup(
              run.noise(TrialStreams.Use.AGENTS, groups.size()),
              new Flows(context.plant.actions.size())));
    for (int k = 0; k < used; k++) groups.get(k).flows.clear();
    move(step);
    double[] taken = new double[context.plant.actions.size()];
    for (StateGroup group : groups.subList(0, used)) {
      pathCosts.add(group.flows);
      group.flows.taken.measure(run, step.t, stats);
      for (int u = 0; u < taken.length; u++) taken[u] += group.flows.actions[u];
    }
    pathCosts.endStep();
    if (context.plant.costs.terminal().isPresent() && context.timeline.paysFinalCost(step.t))
      chargeStates(context.plant.mdp().costs().arrival(step.tick));
    channels.addActions(stats, context.plant.actionPoints, taken, taken.length);
    stats.add(channels.idle, 0, 1);
  }

  /** Charges each agent the cost of the state that it is in, as a flow that stays there. */
  private void chargeStates(double[] costs) {
    Occupancy occupancy = pathCosts.occupancy;
    Flows staying = new Flows(0);
    for (int position = 0; position < occupancy.size; position++) {
      int x = occupancy.states[position];
      staying.add(position, x, (int) occupancy.counts[position], costs[x], costs[x] * costs[x]);
    }
    pathCosts.weigh(staying);
    pathCosts.add(staying);
    pathCosts.endStep();
  }

  private void observe(StepContext step, Workspace workspace, StepStats stats) {
    Occupancy occupancy = pathCosts.occupancy;
    observer.observe(step, occupancy, workspace, stats);
    SnapshotRecorder snapshots = run.snapshots();
    int recorded = snapshots.recordsFrame(step.t, run.number()) ? snapshots.followedPlants : 0;
    for (int k = 0; k < recorded; k++) {
      if (follower(k) < 0) Arrays.fill(workspace.state, Double.NaN);
      else PlantBlock.column(observer.points, occupancy.positionOf(follower(k)), workspace.state);
      snapshots.follow(step.t, run.number(), k, workspace.state);
    }
  }

  private void broadcast(StepContext step, StepStats stats) {
    lawTime = step.t;
    if (broadcaster == null) return;
    var frame =
        broadcaster
            .step(step.t, sensorModel.ofOutput(totals.meterReading(stats), readings))
            .frame();
    if (frame.kind().isIdle()) throw new NoAllowedActionException(step.t);
    lawTime = frame.step();
    zeta = frame.zeta();
    stats.add(channels.feedback, zeta, 1);
  }

  /** Does some work on every occupied state. */
  final void forOccupiedStates(StepContext step, StateTask work) {
    int size = pathCosts.occupancy.size;
    CoreAffinity.forEach(
        (size - 1) / GROUP_SIZE + 1,
        k -> {
          int from = k * GROUP_SIZE;
          int to = Math.min(size, from + GROUP_SIZE);
          requireActions(step, from, to);
          run.workspaces().with(workspace -> work.run(from, to, groups.get(k), workspace));
          pathCosts.weigh(groups.get(k).flows);
        });
  }

  /**
   * Checks that a stored table has an action for some occupied states. Their rows lie far apart,
   * and a loop that does nothing else lets the processor fetch many of them at once.
   */
  private void requireActions(StepContext step, int from, int to) {
    IntBuffer rows = cumulative;
    if (rows == null) return;
    int width = FixedPointCdf.width(context.plant.actions.size());
    for (int position = from; position < to; position++) {
      if (rows.get(pathCosts.occupancy.states[position] * width) == FixedPointCdf.NO_ACTION)
        throw new NoAllowedActionException(step.t);
    }
  }

  /** Copies an occupied state's action probabilities into the workspace. */
  final void loadLaw(StepContext step, int position, Workspace workspace) {
    int x = pathCosts.occupancy.states[position];
    if (cumulative != null) {
      int start = x * FixedPointCdf.width(workspace.probabilities.length);
      for (int u = 0; u < workspace.probabilities.length; u++)
        workspace.probabilities[u] =
            FixedPointCdf.units(cumulative, start, workspace.probabilities.length, u)
                / (double) FixedPointCdf.ONE;
      return;
    }
    PlantBlock.column(observer.points, position, workspace.state);
    if (!workspace.decider.probabilities(lawTime, workspace.state, zeta, workspace.probabilities))
      throw new NoAllowedActionException(step.t);
  }

  @Override
  public final RunTotals totals() {
    return totals;
  }

  @Override
  public final void finish() {
    totals.pathCost = pathCosts.meanCost();
    totals.pathVariance = pathCosts.costVariance();
  }
}
