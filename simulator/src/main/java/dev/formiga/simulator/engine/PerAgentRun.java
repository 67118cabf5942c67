package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FleetModel;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.metrics.ForbiddenSet;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.RunningStats;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run in which each plant is a point. It serves every plant, law, coupling and fault. */
public final class PerAgentRun implements ClosedLoopRun {
  private final RunContext site;
  private final TrialContext world;
  private final SensorModel senses;
  private final Noise readings;
  private final PlantBlock[] herds;
  private final ActionBlock[] squads;
  private final FleetModel crowd;
  private final RunTotals score;
  private final @Nullable Occupancy census;

  private interface Task {
    void run(int block, Workspace bench, StepStats tally);
  }

  /**
   * If {@code counted}, a shared plant's agents are one squad, as {@link
   * dev.formiga.simulator.fleet.IdealFleet} lays it out.
   */
  public PerAgentRun(
      RunContext site,
      InitialStateSampler start,
      SensorModel senses,
      boolean counted,
      Function<List<ActionBlock>, FleetModel> crowds) {
    this.site = site;
    this.senses = senses;
    world = site.world();
    readings = site.noise(TrialContext.Use.READINGS, 0);
    score = new RunTotals(world);
    census = world.density == null ? null : new Occupancy(world.states.size());
    herds = new PlantBlock[blocks(world.plants)];
    Parallel.ranges(
        world.plants,
        Points.BLOCK,
        (from, to) -> herds[from / Points.BLOCK] = new PlantBlock(site, start, from, to - from));
    int items = counted ? world.actions.size() + 1 : world.agents;
    int size = counted ? items : Points.BLOCK;
    squads = new ActionBlock[counted ? 1 : blocks(items)];
    Parallel.ranges(
        items,
        size,
        (from, to) ->
            squads[from / size] =
                new ActionBlock(site, herds[world.shared ? 0 : from / size], from, to - from));
    crowd = crowds.apply(Arrays.asList(squads));
  }

  private static int blocks(int items) {
    return (items - 1) / Points.BLOCK + 1;
  }

  @Override
  public StepStats step(StepContext stage) {
    StepStats tally =
        over(herds.length, (k, bench, part) -> herds[k].observe(stage, bench, part, score));
    recordFrame(stage);
    compare(stage, tally);
    if (!stage.last) {
      double zeta = crowd.act(stage, read(stage, tally));
      if (world.hasFeedback() && !Double.isNaN(zeta)) tally.add(world.channels.feedback, zeta, 1);
      double[] efforts = new double[squads.length];
      tally.merge(
          over(
              squads.length,
              (k, bench, part) -> efforts[k] = settle(stage, squads[k], bench, part)));
      if (world.shared)
        site.benches().with(bench -> moveShared(stage, bench, tally, Arrays.stream(efforts).sum()));
    }
    score.endStep(stage, tally);
    return tally;
  }

  /** Does a task for each block, and merges their tallies in order. */
  private StepStats over(int blocks, Task task) {
    StepStats[] parts = new StepStats[blocks];
    Parallel.forEach(
        blocks,
        k ->
            site.benches()
                .with(
                    bench -> {
                      parts[k] = world.channels.newTally();
                      task.run(k, bench, parts[k]);
                    }));
    for (int k = 1; k < blocks; k++) parts[0].merge(parts[k]);
    return parts[0];
  }

  private @Nullable Map<String, ?> read(StepContext stage, StepStats tally) {
    if (world.hasFeedback()) return senses.ofOutput(tally.mean(world.channels.output), readings);
    if (!world.shared) return null;
    return senses.ofPlant(
        stage,
        PlantBlock.column(herds[0].points.state, 0, new double[world.states.dimension()]),
        readings);
  }

  /**
   * Tallies a squad's actions and moves its own plants. Returns the effort charged to a shared one.
   */
  private double settle(StepContext stage, ActionBlock squad, Workspace bench, StepStats tally) {
    double[] weights = squad.weights;
    double agents = weights == null ? squad.size : world.agents;
    world.channels.addActions(tally, squad.actions, weights, squad.size);
    tally.add(world.channels.idle, squad.idle / agents, agents);
    squad.idle = 0;
    squad.countSwitches(stage.t);
    bench.breaches.actions(stage.t, squad, score);
    double shared = 0;
    for (int i = 0; stage.charged && i < squad.size; i++) {
      if (weights != null && weights[i] == 0) continue;
      double effort =
          squad.herd.effort(
              stage,
              bench,
              world.shared ? 0 : i,
              PlantBlock.column(squad.actions, i, bench.action),
              squad.logChances[i]);
      if (world.shared) shared += weights == null ? effort : weights[i] * effort;
      else squad.herd.costs[i] += effort;
    }
    if (!world.shared) move(stage, bench, squad.herd, squad.actions);
    return shared;
  }

  private void moveShared(StepContext stage, Workspace bench, StepStats tally, double effort) {
    if (stage.charged) herds[0].costs[0] += effort / world.agents;
    double[][] mean =
        world.agents == 1 ? squads[0].actions : new double[world.actions.dimension()][1];
    for (int v = 0; world.agents > 1 && v < mean.length; v++)
      mean[v][0] = tally.mean(world.channels.states + v);
    move(stage, bench, herds[0], mean);
  }

  private void move(StepContext stage, Workspace bench, PlantBlock herd, double[][] actions) {
    bench.checkConditions(stage.t, herd.points.state, actions, herd.points.count(), score);
    double[][] before =
        bench.breaches.checks(ForbiddenSet.Kind.MOVE)
            ? Arrays.stream(herd.points.state).map(double[]::clone).toArray(double[][]::new)
            : null;
    herd.move(stage, bench, actions);
    if (before != null)
      bench.breaches.moves(
          stage.t + 1, before, actions, herd.points.state, herd.points.count(), score);
  }

  private void recordFrame(StepContext stage) {
    SnapshotRecorder album = site.album();
    if (!album.recordsFrame(stage.t, site.run())) return;
    double[] point = new double[world.states.dimension()];
    for (int k = 0; k < album.followedPlants; k++) {
      herds[album.plant(k) / Points.BLOCK].points.get(album.plant(k) % Points.BLOCK, point);
      album.follow(stage.t, site.run(), k, point);
    }
  }

  private void compare(StepContext stage, StepStats tally) {
    if (census == null) return;
    census.clear();
    for (PlantBlock herd : herds) {
      for (int member : herd.members) {
        if (member >= 0) census.add(member, 1);
      }
    }
    score.addOccupancy(stage, census, tally);
  }

  @Override
  public RunTotals score() {
    RunningStats costs = new RunningStats();
    for (PlantBlock herd : herds) {
      for (double cost : herd.costs) costs.add(cost);
    }
    score.pathCost = costs.mean();
    score.pathVariance = costs.variance();
    if (world.countsSwitches() && squads[0].weights == null) {
      score.switches =
          (double) Arrays.stream(squads).mapToLong(squad -> squad.switches).sum() / world.agents;
    }
    return score;
  }
}
