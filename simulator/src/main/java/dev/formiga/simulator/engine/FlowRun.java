package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.runtime.wire.Frame;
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
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run of identical, independent agents on a finite plant, drawn as flows between states. What it
 * keeps grows with the states, and not with the agents.
 */
final class FlowRun implements ClosedLoopRun {
  /** Occupied states are worked on this many at a time. */
  private static final int GROUP_SIZE = 64;

  private final Channels channels;
  private final OccupancyCosts pathCosts;
  private final Followers followers;
  private final RunTotals totals;
  private final Noise readings;
  private final @Nullable VirtualBroadcaster broadcaster;
  private final List<StateGroup> groups = new ArrayList<>();

  private RunContext run;
  private TrialContext context;
  private SensorModel sensorModel;
  private OccupancyObserver observer;
  private PerStep<Optional<SuccessorTable>> tables;

  /** The random stream and the flows that belong to one group of occupied states. */
  private record StateGroup(Noise noise, Flows flows) {}

  FlowRun(RunContext run, SensorModel sensorModel, PerStep<Optional<SuccessorTable>> tables) {
    this.tables = tables;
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
    followers = new Followers(run, pathCosts.occupancy);
    observer = new OccupancyObserver(run, totals);
  }

  @Override
  public void continueIn(RunContext next) {
    // The tables are the first plant's, so a run whose plant changes does without them.
    if (!next.context().plant.equals(context.plant))
      tables = new PerStep<>(false, tick -> Optional.empty());
    run = next;
    context = next.context();
    sensorModel = new SensorModel(context);
    totals.continueIn(context);
    observer = new OccupancyObserver(run, totals);
    if (broadcaster != null) broadcaster.continueIn(context);
  }

  @Override
  public int remove(Departure departure) {
    Occupancy occupancy = pathCosts.occupancy;
    followers.list(occupancy);
    int[] left = new int[occupancy.size];
    for (int position = 0; position < left.length; position++) {
      double[] state = context.plant.states.point(occupancy.states[position]);
      int others = followers.othersAt(occupancy, position);
      left[position] = others - departure.takes(state, others);
      for (int k = followers.firstAt(position); k >= 0; k = followers.after(k)) {
        if (departure.takes(state)) followers.states[k] = -1;
        else left[position]++;
      }
    }
    pathCosts.keep(left);
    return Arrays.stream(left).sum();
  }

  @Override
  public StepStats observe(StepContext step) {
    StepStats stats = channels.newStats();
    run.workspaces().with(workspace -> observe(step, workspace, stats));
    return stats;
  }

  @Override
  public void act(StepContext step, StepStats stats) {
    if (step.last) return;
    FlowSampler sampler =
        new FlowSampler(
            run,
            totals,
            step,
            broadcast(step, stats),
            pathCosts.occupancy,
            followers,
            tables.at(step.tick).orElse(null));
    List<StateGroup> drawn = drawFlows(sampler);
    double[] taken = new double[context.plant.actions.size()];
    for (StateGroup group : drawn) {
      pathCosts.add(group.flows);
      group.flows.taken.measure(run, step.t, stats);
      for (int u = 0; u < taken.length; u++) taken[u] += group.flows.actions[u];
    }
    pathCosts.endStep();
    if (context.plant.costs.terminal().isPresent() && context.timeline.paysFinalCost(step.t))
      chargeStates(context.plant.mdp().costs().arrival(step.tick));
    channels.addActions(stats, context.plant.actionPoints, taken, taken.length);
    stats.add(channels.idle, 0, Arrays.stream(taken).sum());
  }

  /** Draws and weighs the flows out of every occupied state, and returns their groups. */
  private List<StateGroup> drawFlows(FlowSampler sampler) {
    int size = pathCosts.occupancy.size;
    int used = (size - 1) / GROUP_SIZE + 1;
    while (groups.size() < used)
      groups.add(
          new StateGroup(
              run.noise(TrialStreams.Use.AGENTS, groups.size()),
              new Flows(context.plant.actions.size())));
    CoreAffinity.forEach(
        used,
        k -> {
          StateGroup group = groups.get(k);
          int from = k * GROUP_SIZE;
          int to = Math.min(size, from + GROUP_SIZE);
          group.flows.clear();
          run.workspaces()
              .with(workspace -> sampler.draw(from, to, group.noise, group.flows, workspace));
          pathCosts.weigh(group.flows);
        });
    return groups.subList(0, used);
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
    observer.observe(step, pathCosts.occupancy, workspace, stats);
    SnapshotRecorder snapshots = run.snapshots();
    int recorded = snapshots.followsAt(step.t, run.number()) ? snapshots.followedPlants : 0;
    for (int k = 0; k < recorded; k++) {
      if (followers.states[k] < 0) Arrays.fill(workspace.state, Double.NaN);
      else context.plant.states.point(followers.states[k], workspace.state, 0);
      snapshots.follow(step.t, run.number(), k, workspace.state);
    }
  }

  /** Returns the step's frame, or null if the agents need none. */
  private @Nullable Frame broadcast(StepContext step, StepStats stats) {
    if (broadcaster == null) return null;
    Frame frame =
        broadcaster
            .step(step.t, sensorModel.ofOutput(totals.meterReading(stats), readings))
            .frame();
    if (frame.kind().isIdle()) throw new NoAllowedActionException(step.t);
    stats.add(channels.feedback, frame.zeta(), 1);
    return frame;
  }

  @Override
  public RunTotals totals() {
    return totals;
  }

  @Override
  public void finish() {
    totals.pathCost = pathCosts.meanCost();
    totals.pathVariance = pathCosts.costVariance();
  }
}
