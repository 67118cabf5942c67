package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.fleet.FleetModel;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.ForbiddenSet;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.OutputMeter;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.RunningStats;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.AppliedActions;
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run that keeps the state of each plant. It serves every plant, law, coupling and fault. */
public final class PerAgentRun implements ClosedLoopRun {
  /** With this many plants for each state, it is quicker to count them than to observe each. */
  private static final int PLANTS_PER_STATE = 4;

  private static final Occupancy UNCOUNTED = new Occupancy(0);

  private RunContext run;
  private TrialContext context;
  private final Channels channels;
  private SensorModel sensorModel;
  private final Noise readings;
  private final PlantBlock[] plantBlocks;
  private final ActionBlock[] actionBlocks;
  private final FleetModel fleet;
  private final RunTotals totals;
  private final AgentFollower follower;

  /** The costs of the paths that have ended. */
  private final RunningStats costs = new RunningStats();

  /** Makes the robots of all classes block each other, or is null if they do not. */
  private final @Nullable Collisions collisions;

  /** Counts the plants by state, or is null if nothing needs those counts. */
  private final @Nullable StateCounter counter;

  /** Observes a fleet that fills its grid by state. It is null where each plant is observed. */
  private @Nullable OccupancyObserver observer;

  /** The one action that a shared plant feels. */
  @SuppressWarnings("ArrayRecordComponent")
  private record SharedAction(double[][] columns, int[] indices) implements AppliedActions {}

  private interface Task {
    void run(int block, Workspace workspace, StepStats stats);
  }

  /**
   * If {@code counted}, a shared plant's agents form one block, with an item for each action and
   * one more for the agents that have gone safe.
   */
  public PerAgentRun(
      RunContext run,
      InitialStateSampler start,
      SensorModel sensorModel,
      boolean counted,
      Function<List<ActionBlock>, FleetModel> fleets) {
    this.run = run;
    this.sensorModel = sensorModel;
    context = run.context();
    channels = run.measurements().channels;
    readings = run.noise(TrialStreams.Use.READINGS, 0);
    totals = new RunTotals(context, run.measurements());
    plantBlocks = new PlantBlock[blocks(context.size.plants)];
    Parallel.ranges(
        context.size.plants,
        Points.BLOCK,
        (from, to) ->
            plantBlocks[from / Points.BLOCK] = new PlantBlock(run, start, from, to - from));
    int states = context.plant.states.size();
    boolean crowded = context.plant.onGrid && context.size.plants / PLANTS_PER_STATE >= states;
    observer = crowded ? new OccupancyObserver(run, totals) : null;
    counter =
        crowded || context.objective.countsStates()
            ? new StateCounter(plantBlocks, context.size.plants, states)
            : null;
    int items = counted ? context.plant.actions.size() + 1 : context.size.agents;
    int size = counted ? items : Points.BLOCK;
    actionBlocks = new ActionBlock[counted ? 1 : blocks(items)];
    Parallel.ranges(
        items,
        size,
        (from, to) ->
            actionBlocks[from / size] =
                new ActionBlock(
                    run, plantBlocks[context.size.shared ? 0 : from / size], from, to - from));
    collisions = context.scenario.robotsBlock() ? Collisions.join(run, actionBlocks) : null;
    follower = new AgentFollower(run, plantBlocks, actionBlocks, totals);
    fleet = fleets.apply(Arrays.asList(actionBlocks));
  }

  @Override
  public void continueIn(RunContext next) {
    run = next;
    context = next.context();
    sensorModel = new SensorModel(context);
    totals.continueIn(context);
    if (observer != null) observer = new OccupancyObserver(run, totals);
    if (context.size.shared) {
      plantBlocks[0] = new PlantBlock(run, plantBlocks[0], new int[] {0});
      Arrays.setAll(
          actionBlocks,
          k ->
              new ActionBlock(
                  run,
                  plantBlocks[0],
                  actionBlocks[k],
                  IntStream.range(0, actionBlocks[k].size).toArray()));
    }
    for (int k = 0; !context.size.shared && k < plantBlocks.length; k++)
      keep(k, IntStream.range(0, actionBlocks[k].size).toArray());
    announceBlocks();
  }

  @Override
  public int remove(Departure departure) {
    double[] state = new double[context.plant.states.dimension()];
    for (int k = 0; k < plantBlocks.length; k++) {
      IntStream.Builder kept = IntStream.builder();
      for (int i = 0; i < actionBlocks[k].size; i++) {
        plantBlocks[k].state(i, state);
        if (!departure.takes(state)) kept.add(i);
        else if (context.timeline.hasCost) costs.add(plantBlocks[k].costs[i]);
      }
      keep(k, kept.build().toArray());
    }
    announceBlocks();
    return Arrays.stream(actionBlocks).mapToInt(block -> block.size).sum();
  }

  private void keep(int block, int[] items) {
    plantBlocks[block] = new PlantBlock(run, plantBlocks[block], items);
    actionBlocks[block] = new ActionBlock(run, plantBlocks[block], actionBlocks[block], items);
  }

  private void announceBlocks() {
    if (collisions != null) collisions.continueIn(run);
    fleet.continueIn(run, sensorModel, Arrays.asList(actionBlocks));
  }

  private static int blocks(int items) {
    return (items - 1) / Points.BLOCK + 1;
  }

  @Override
  public StepStats observe(StepContext step) {
    StepStats stats = observePlants(step);
    follower.states(step);
    return stats;
  }

  @Override
  public void decide(StepContext step, StepStats stats) {
    if (step.last) return;
    double zeta = fleet.act(step, read(step, stats));
    if (context.broadcaster.hasFeedback && !Double.isNaN(zeta))
      stats.add(channels.feedback, zeta, 1);
    if (collisions != null) collisions.decided(context.agentClass, step, zeta);
  }

  @Override
  public void act(StepContext step, StepStats stats) {
    if (step.last) return;
    double[] efforts = new double[actionBlocks.length];
    forEachBlock(
        actionBlocks.length,
        stats,
        (k, workspace, part) -> efforts[k] = applyActions(step, actionBlocks[k], workspace, part));
    follower.actions(step);
    if (context.size.shared)
      run.workspaces()
          .with(workspace -> moveShared(step, workspace, stats, Arrays.stream(efforts).sum()));
  }

  private StepStats observePlants(StepContext step) {
    Occupancy occupancy = counter == null ? UNCOUNTED : counter.count();
    OccupancyObserver byState = observer;
    StepStats stats = channels.newStats();
    if (byState != null) {
      run.workspaces().with(workspace -> byState.observe(step, occupancy, workspace, stats));
      return stats;
    }
    forEachBlock(
        plantBlocks.length,
        stats,
        (k, workspace, part) -> plantBlocks[k].observe(step, workspace, part, totals));
    totals.addOccupancy(step, occupancy);
    if (!context.plant.isFinite() && !context.objective.terms.isEmpty()) {
      for (PlantBlock block : plantBlocks) totals.addPoints(step, block.points());
    }
    return stats;
  }

  /** Does a task for each block, and adds their statistics in order. */
  private void forEachBlock(int blocks, StepStats stats, Task task) {
    if (blocks == 1) {
      run.workspaces().with(workspace -> task.run(0, workspace, stats));
      return;
    }
    StepStats[] parts = new StepStats[blocks];
    CoreAffinity.forEach(
        blocks,
        k ->
            run.workspaces()
                .with(
                    workspace -> {
                      parts[k] = channels.newStats();
                      task.run(k, workspace, parts[k]);
                    }));
    for (StepStats part : parts) stats.merge(part);
  }

  private @Nullable Map<String, ?> read(StepContext step, StepStats stats) {
    if (context.broadcaster.hasFeedback)
      return sensorModel.ofOutput(totals.meterReading(stats), readings);
    if (!context.size.shared) return null;
    Points plant = plantBlocks[0].points();
    return sensorModel.ofPlant(
        step,
        PlantBlock.column(plant.state, 0, new double[plant.state.length]),
        PlantBlock.column(plant.constants, 0, new double[plant.constants.length]),
        readings);
  }

  /**
   * Records a block's actions, and moves its agents' own plants. If the plant is shared, it returns
   * the block's total effort instead of moving it.
   */
  private double applyActions(
      StepContext step, ActionBlock block, Workspace workspace, StepStats stats) {
    double[] weights = block.weights;
    double effort =
        block.record(step, workspace, stats, weights == null ? block.size : context.size.agents);
    if (workspace.breaches.checks(ForbiddenSet.Trigger.ACTION))
      workspace.breaches.actions(
          step.t, block.plants.points(), block.columns(), weights, block.size, totals);
    OutputMeter meter = run.measurements().meter;
    if (meter.readsActions()) {
      Points plants = block.plants.points();
      meter.addActions(
          stats, step.t, plants.state, plants.constants, block.columns(), weights, block.size);
    }
    if (!context.size.shared && block.size > 0) move(step, workspace, block.plants, block);
    return effort;
  }

  private void moveShared(StepContext step, Workspace workspace, StepStats stats, double effort) {
    if (step.charged) plantBlocks[0].costs[0] += effort / context.size.agents;
    double[][] mean =
        context.size.agents == 1
            ? actionBlocks[0].columns()
            : new double[context.plant.actions.dimension()][1];
    for (int v = 0; context.size.agents > 1 && v < mean.length; v++)
      mean[v][0] = stats.mean(channels.states + v);
    workspace.breaches.meanAction(step.t, plantBlocks[0].points(), mean, totals);
    boolean indexed = context.plant.isFinite() && !context.scenario.isAveraged();
    int u =
        indexed ? context.plant.actions.nearest(PlantBlock.column(mean, 0, workspace.action)) : -1;
    move(step, workspace, plantBlocks[0], new SharedAction(mean, new int[] {u}));
  }

  private void move(
      StepContext step, Workspace workspace, PlantBlock plants, AppliedActions actions) {
    if (run.measurements().watchesActions()) {
      Points points = plants.points();
      workspace.checkConditions(
          step.t, points.state, actions.columns(), points.constants, points.count(), totals);
    }
    double[][] before =
        workspace.breaches.checks(ForbiddenSet.Trigger.MOVE)
            ? Arrays.stream(plants.points().state).map(double[]::clone).toArray(double[][]::new)
            : null;
    plants.move(step, workspace, actions);
    if (before == null) return;
    Points after = plants.points();
    workspace.breaches.moves(step.t + 1, before, actions.columns(), after, totals);
  }

  @Override
  public RunTotals totals() {
    return totals;
  }

  @Override
  public void finish() {
    for (PlantBlock plants : plantBlocks) {
      for (double cost : plants.costs) costs.add(cost);
    }
    totals.pathCost = costs.mean();
    totals.pathVariance = costs.variance();
    if (run.measurements().countsSwitches && actionBlocks[0].weights == null) {
      totals.switches =
          (double) Arrays.stream(actionBlocks).mapToLong(block -> block.switches).sum()
              / context.size.agents;
    }
  }
}
