package dev.formiga.simulator;

import dev.formiga.control.Design;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.engine.ClosedLoopRun;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;

/**
 * A controller tried in a scenario's world, over one or many runs.
 *
 * <pre>{@code
 * Outcome outcome = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1)).run();
 * }</pre>
 */
public final class Trial {
  /** Runs advance together in batches of about this much memory, and at most so many. */
  private static final double BATCH_BYTES = 1 << 26;

  private static final int BATCH_RUNS = 4096;

  /** A thread takes runs that add up to about this many draws a step. */
  private static final double PIECE_DRAWS = 4096;

  private final Scenario scenario;
  private final TrialContext world;
  private final Controller controller;
  private final double designedCost;
  private final RunFactory engine;

  /**
   * Builds the model for a controller, which may come from another scenario with the same axes.
   *
   * @throws dev.formiga.control.io.InputException if the controller or the plan does not fit
   */
  public Trial(Scenario scenario, Controller controller, Plan plan) {
    this(scenario, controller, Double.NaN, plan);
  }

  /**
   * Builds the model for the scenario's own design, whose cost is known if the plant is as
   * designed.
   */
  public Trial(Scenario scenario, Design design, Plan plan) {
    this(
        scenario,
        design.controller(),
        scenario.truth().isEmpty() ? design.cost() : Double.NaN,
        plan);
  }

  private Trial(Scenario scenario, Controller controller, double designedCost, Plan plan) {
    this.scenario = scenario;
    this.controller = controller;
    this.designedCost = designedCost;
    world = new TrialContext(scenario, controller, plan);
    FigureAggregator.requireAvailable(world);
    engine = RunFactory.choose(world);
  }

  /** Simulates, judges, and sets the design model's prediction beside the result. */
  public Outcome run() {
    return simulate(Progress.NONE).outcome();
  }

  /** Simulates, afresh on every call. */
  public Recording simulate(Progress progress) {
    try {
      return simulate(engine, progress);
    } catch (NoAllowedActionException stranded) {
      if (world.plan.engine() == Plan.Engine.COUNTS)
        throw RunFactory.refuse(String.valueOf(stranded.getMessage()));
      Trial each = uncounted();
      return each.simulate(RunFactory.points(each.world), progress);
    }
  }

  /** The same trial with each agent moved. That costs more, so it may default to fewer runs. */
  Trial uncounted() {
    return new Trial(scenario, controller, designedCost, world.plan.withEngine(Plan.Engine.AGENTS));
  }

  /** The number of steps in each run. */
  public int steps() {
    return world.steps;
  }

  Controller controller() {
    return controller;
  }

  TrialContext world() {
    return world;
  }

  Recording simulate(RunFactory chosen, Progress progress) {
    int batch =
        (int) Math.max(1, Math.min(Math.min(world.runs, BATCH_RUNS), BATCH_BYTES / chosen.bytes()));
    double history = (world.steps + 1.0) * (world.channels.idle + 2) * 80;
    Memory.require(
        world.scenario.root().near("swarm").place(),
        batch * chosen.bytes() + history,
        "this simulation");
    Recording recording = new Recording(world, controller, designedCost, chosen.name());
    Workspace.Pool benches = new Workspace.Pool(world);
    int piece = (int) Math.max(1, Math.min(64, PIECE_DRAWS / (chosen.draws() + 64)));
    for (int done = 0; done < world.runs; done += batch) {
      int first = done;
      ClosedLoopRun[] runs = new ClosedLoopRun[Math.min(batch, world.runs - first)];
      Parallel.ranges(
          runs.length,
          piece,
          (from, to) -> {
            for (int i = from; i < to; i++)
              runs[i] =
                  chosen.runs().apply(new RunContext(world, benches, recording.album, first + i));
          });
      for (int t = 0; t <= world.steps; t++) {
        recording.add(t, step(runs, piece, new StepContext(world, t)));
        progress.report(
            (long) first * world.steps + (long) runs.length * t, (long) world.runs * world.steps);
      }
      for (ClosedLoopRun run : runs) recording.add(run.score());
    }
    return recording;
  }

  /** Takes every run through a step. Tallies merge in a fixed order, whoever computes them. */
  private static StepStats step(ClosedLoopRun[] runs, int piece, StepContext stage) {
    StepStats[] tallies = new StepStats[(runs.length - 1) / piece + 1];
    Parallel.ranges(
        runs.length,
        piece,
        (from, to) -> {
          StepStats sum = runs[from].step(stage);
          for (int i = from + 1; i < to; i++) sum.merge(runs[i].step(stage));
          tallies[from / piece] = sum;
        });
    for (int k = 1; k < tallies.length; k++) tallies[0].merge(tallies[k]);
    return tallies[0];
  }
}
