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
  private final TrialContext context;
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
    context = new TrialContext(scenario, controller, plan);
    FigureAggregator.requireAvailable(context);
    engine = RunFactory.choose(context);
  }

  /** Simulates, judges, and sets the design model's prediction beside the result. */
  public Outcome run() {
    return simulate(Progress.NONE).outcome();
  }

  /** Simulates, afresh on every call. */
  public Recording simulate(Progress progress) {
    try {
      return simulate(engine, progress);
    } catch (NoAllowedActionException noAction) {
      if (context.plan.engine() == Plan.Engine.COUNTS)
        throw RunFactory.refuse(String.valueOf(noAction.getMessage()));
      Trial each = uncounted();
      return each.simulate(RunFactory.perAgent(each.context), progress);
    }
  }

  /** The same trial with each agent moved. That costs more, so it may default to fewer runs. */
  Trial uncounted() {
    return new Trial(
        scenario, controller, designedCost, context.plan.withEngine(Plan.Engine.AGENTS));
  }

  /** The number of steps in each run. */
  public int steps() {
    return context.steps;
  }

  Controller controller() {
    return controller;
  }

  TrialContext context() {
    return context;
  }

  Recording simulate(RunFactory chosen, Progress progress) {
    int batch =
        (int)
            Math.max(1, Math.min(Math.min(context.runs, BATCH_RUNS), BATCH_BYTES / chosen.bytes()));
    double history = (context.steps + 1.0) * (context.channels.idle + 2) * 80;
    Memory.require(
        context.scenario.root().near("swarm").place(),
        batch * chosen.bytes() + history,
        "this simulation");
    Recording recording = new Recording(context, controller, designedCost, chosen.name());
    Workspace.Pool workspaces = new Workspace.Pool(context);
    int piece = (int) Math.max(1, Math.min(64, PIECE_DRAWS / (chosen.draws() + 64)));
    for (int done = 0; done < context.runs; done += batch) {
      int first = done;
      ClosedLoopRun[] runs = new ClosedLoopRun[Math.min(batch, context.runs - first)];
      Parallel.ranges(
          runs.length,
          piece,
          (from, to) -> {
            for (int i = from; i < to; i++)
              runs[i] =
                  chosen
                      .runs()
                      .apply(new RunContext(context, workspaces, recording.snapshots, first + i));
          });
      for (int t = 0; t <= context.steps; t++) {
        recording.add(t, step(runs, piece, new StepContext(context, t)));
        progress.report(
            (long) first * context.steps + (long) runs.length * t,
            (long) context.runs * context.steps);
      }
      for (ClosedLoopRun run : runs) recording.add(run.totals());
    }
    return recording;
  }

  /** Takes every run through a step. Tallies merge in a fixed order, whoever computes them. */
  private static StepStats step(ClosedLoopRun[] runs, int piece, StepContext step) {
    StepStats[] stepStats = new StepStats[(runs.length - 1) / piece + 1];
    Parallel.ranges(
        runs.length,
        piece,
        (from, to) -> {
          StepStats sum = runs[from].step(step);
          for (int i = from + 1; i < to; i++) sum.merge(runs[i].step(step));
          stepStats[from / piece] = sum;
        });
    for (int k = 1; k < stepStats.length; k++) stepStats[0].merge(stepStats[k]);
    return stepStats[0];
  }
}
