package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.VirtualBroadcaster;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of identical, independent agents on a finite plant, recorded as flows between states. What
 * is kept grows with the states, and a subclass decides how the flows are drawn.
 */
abstract class FlowRun implements ClosedLoopRun {
  /** Occupied states are worked on this many at a time. */
  private static final int PART = 64;

  final RunContext site;
  final TrialContext world;
  final OccupancyCosts ledger;
  final RunTotals score;

  private final SensorModel senses;
  private final Noise readings;
  private final @Nullable VirtualBroadcaster station;
  private final List<Part> parts = new ArrayList<>();
  private final double[][] actionPoints;

  /** The occupied states' points, as [variable][place in the census]. */
  private double[][] points;

  private long lawTime;
  private double zeta;

  /** This step's rows, if the law is a table that no feedback bends. */
  private @Nullable IntBuffer totals;

  /** The stream and the flows of some occupied states. */
  record Part(Noise noise, Flows flows) {}

  /** Work on the census's places from {@code from} up to {@code to}. */
  interface Work {
    void run(int from, int to, Part part, Workspace bench);
  }

  FlowRun(RunContext site, SensorModel senses) {
    this.site = site;
    this.senses = senses;
    world = site.world();
    score = new RunTotals(world);
    readings = site.noise(TrialContext.Use.READINGS, 0);
    station = world.needsReadings() ? new VirtualBroadcaster(site) : null;
    int[] counts = new int[world.states.size()];
    CountSampler.multinomial(
        world.agents,
        world.problem().initial(),
        counts.length,
        site.noise(TrialContext.Use.PLANTS, 0),
        counts);
    ledger = new OccupancyCosts(counts.length, counts, world.agents);
    points = new double[world.states.dimension()][0];
    actionPoints = new double[world.actions.dimension()][world.actions.size()];
    for (int u = 0; u < world.actions.size(); u++) {
      double[] point = world.actions.point(u);
      for (int v = 0; v < point.length; v++) actionPoints[v][u] = point[v];
    }
  }

  /** Fills the flows of a step, through {@link #overStates}. */
  abstract void move(StepContext stage);

  /** The state of one of the agents that the album follows. */
  abstract int follower(int number);

  @Override
  public final StepStats step(StepContext stage) {
    StepStats tally = world.channels.newTally();
    site.benches().with(bench -> observe(stage, bench, tally));
    if (!stage.last) {
      listen(stage, tally);
      int step = world.controller.schedule().lawStep(lawTime);
      totals =
          zeta == 0
                  && step >= 0
                  && world.controller.law() instanceof TableLaw table
                  && table.rows() > 1
              ? table.totals(step)
              : null;
      int used = (ledger.census.size - 1) / PART + 1;
      while (parts.size() < used)
        parts.add(
            new Part(
                site.noise(TrialContext.Use.AGENTS, parts.size()),
                new Flows(world.actions.size())));
      for (int k = 0; k < used; k++) parts.get(k).flows.clear();
      move(stage);
      double[] taken = new double[world.actions.size()];
      for (Part part : parts.subList(0, used)) {
        ledger.enter(part.flows);
        for (int u = 0; u < taken.length; u++) taken[u] += part.flows.actions[u];
      }
      ledger.endStep();
      world.channels.addActions(tally, actionPoints, taken, taken.length);
      tally.add(world.channels.idle, 0, 1);
    }
    score.endStep(stage, tally);
    return tally;
  }

  private void observe(StepContext stage, Workspace bench, StepStats tally) {
    Occupancy census = ledger.census;
    if (points[0].length < census.size) points = new double[points.length][census.states.length];
    for (int i = 0; i < census.size; i++) {
      world.point(census.states[i], bench.state);
      for (int v = 0; v < points.length; v++) points[v][i] = bench.state[v];
    }
    world.channels.addStates(tally, points, census.counts, census.size, stage.centre);
    bench.checkConditions(stage.t, points, null, census.size, score);
    bench.breaches.states(stage.t, points, census.counts, census.size, score);
    score.addOccupancy(stage, census, tally);
    SnapshotRecorder album = site.album();
    album.count(stage.t, census.states, census.counts, census.size);
    int filmed = album.recordsFrame(stage.t, site.run()) ? album.followedPlants : 0;
    for (int k = 0; k < filmed; k++)
      album.follow(
          stage.t,
          site.run(),
          k,
          PlantBlock.column(points, census.placeOf(follower(k)), bench.state));
  }

  private void listen(StepContext stage, StepStats tally) {
    lawTime = stage.t;
    if (station == null) return;
    var frame =
        station.step(stage.t, senses.ofOutput(tally.mean(world.channels.output), readings)).frame();
    if (frame.kind().isIdle()) throw new NoAllowedActionException(stage.t);
    lawTime = frame.step();
    zeta = frame.zeta();
    tally.add(world.channels.feedback, zeta, 1);
  }

  /** Does some work on every occupied state. */
  final void overStates(Work work) {
    Parallel.ranges(
        ledger.census.size,
        PART,
        (from, to) ->
            site.benches().with(bench -> work.run(from, to, parts.get(from / PART), bench)));
  }

  /** Puts an occupied state's law on the bench. */
  final void law(StepContext stage, int place, Workspace bench) {
    int x = ledger.census.states[place];
    if (totals != null) {
      int start = x * FixedPointCdf.width(bench.chances.length);
      if (totals.get(start) == FixedPointCdf.NO_ACTION) throw new NoAllowedActionException(stage.t);
      for (int u = 0; u < bench.chances.length; u++)
        bench.chances[u] =
            FixedPointCdf.units(totals, start, bench.chances.length, u)
                / (double) FixedPointCdf.ONE;
      return;
    }
    world.point(x, bench.state);
    if (!bench.decider.probabilities(lawTime, bench.state, zeta, bench.chances))
      throw new NoAllowedActionException(stage.t);
  }

  /** Writes w·ln(c/C) of each action that has a chance, and 0 for the others. */
  static void efforts(StepContext stage, int x, double[] chances, double[] out, int offset) {
    for (int u = 0; u < chances.length; u++) {
      out[offset + u] =
          stage.charged && chances[u] > 0 ? stage.tariff().effort(x, u, Math.log(chances[u])) : 0;
    }
  }

  @Override
  public final RunTotals score() {
    score.pathCost = ledger.meanCost();
    score.pathVariance = ledger.costVariance();
    return score;
  }
}
