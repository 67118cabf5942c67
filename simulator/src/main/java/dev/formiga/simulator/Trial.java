package dev.formiga.simulator;

import dev.formiga.control.Design;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.engine.ClosedLoopRun;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;

/**
 * A controller tried on a scenario's plant, over one or many runs.
 *
 * <pre>{@code
 * Outcome outcome = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1)).run();
 * }</pre>
 */
public final class Trial {
  /** Runs advance together in batches, of at most this much memory and BATCH_RUNS runs. */
  private static final double BATCH_BYTES = 1 << 26;

  private static final int BATCH_RUNS = 4096;

  /** A thread takes runs that add up to about this many draws a step. */
  private static final double PIECE_DRAWS = 4096;

  private final Scenario scenario;
  private final Plan plan;
  final TrialContext context;
  final Measurements measurements;
  final int runs;
  private final double designedCost;
  private final RunFactory engine;

  /**
   * Prepares a trial of a controller, which may come from another scenario with the same axes.
   *
   * @throws dev.formiga.control.io.InputException if the controller or the plan does not fit
   */
  public Trial(Scenario scenario, Controller controller, Plan plan) {
    this(scenario, controller, Double.NaN, plan);
  }

  /**
   * Prepares a trial of the scenario's own design. Its cost serves as the prediction, unless the
   * true constants differ from the designed ones.
   */
  public Trial(Scenario scenario, Design design, Plan plan) {
    this(
        scenario,
        design.controller(),
        scenario.simulation().hasTruth() ? Double.NaN : design.cost(),
        plan);
  }

  private Trial(Scenario scenario, Controller controller, double designedCost, Plan plan) {
    this.scenario = scenario;
    this.plan = plan;
    this.designedCost = designedCost;
    int steps = RunLength.steps(scenario, plan);
    context =
        new TrialContext(
            scenario,
            controller,
            plan.onModel(),
            steps,
            payloadOptions(scenario, plan),
            plan.seed());
    measurements = new Measurements(context, scenario);
    runs = RunLength.runs(context, plan);
    FigureAggregator.requireAvailable(context.scenario, context.targets);
    engine = EngineChoice.choose(plan.engine(), context, measurements);
  }

  private static PayloadSourceFactory.Options payloadOptions(Scenario scenario, Plan plan) {
    if (plan.estimate() != Plan.Estimate.FILTER
        && !(scenario.swarm().shared() && scenario.sensors().isPresent())) {
      throw new InputException(
          "`estimate`", "only a shared plant with a sensor is estimated", "Leave it out");
    }
    PayloadSourceFactory.SensorUse sensorUse =
        switch (plan.estimate()) {
          case FILTER, BELIEF -> PayloadSourceFactory.SensorUse.FILTER;
          case RAW -> PayloadSourceFactory.SensorUse.RAW;
          case TRUTH -> PayloadSourceFactory.SensorUse.STATE;
        };
    return new PayloadSourceFactory.Options(
        scenario.sensors().isPresent() ? sensorUse : PayloadSourceFactory.SensorUse.STATE,
        plan.estimate() == Plan.Estimate.BELIEF,
        scenario.simulation().feedback(),
        plan.particles());
  }

  /**
   * Simulates, checks the requirements, and gives each figure with the design model's prediction.
   */
  public Outcome run() {
    return simulate(Progress.NONE).outcome();
  }

  /** Simulates every run from its start. Each call repeats the work. */
  public Recording simulate(Progress progress) {
    try {
      return simulate(engine, progress);
    } catch (NoAllowedActionException noAction) {
      if (plan.engine() == Plan.Engine.COUNTS)
        throw EngineChoice.refuseCounts(String.valueOf(noAction.getMessage()));
      return uncounted().simulate(progress);
    }
  }

  /**
   * Returns a copy that moves each agent. That takes more work, so it may default to fewer runs.
   */
  Trial uncounted() {
    return new Trial(
        scenario, context.controller.given, designedCost, plan.withEngine(Plan.Engine.AGENTS));
  }

  /** The scenario as it was given. */
  public Scenario scenario() {
    return scenario;
  }

  /** The number of steps in each run. */
  public int steps() {
    return context.timeline.steps;
  }

  Plan plan() {
    return plan;
  }

  Recording simulate(RunFactory chosen, Progress progress) {
    int batch =
        (int) Math.max(1, Math.min(Math.min(runs, BATCH_RUNS), BATCH_BYTES / chosen.bytes()));
    double history = (steps() + 1.0) * (measurements.channels.idle + 2) * 80;
    Memory.require(
        context.scenario.location().near("swarm").place(),
        batch * chosen.bytes() + history,
        "this simulation");
    Setup setup =
        new Setup(chosen.name(), plan.onModel(), context.size.agents, runs, steps(), plan.seed());
    Recording recording = new Recording(context, measurements, setup, designedCost);
    Workspace.Pool workspaces = new Workspace.Pool(context, measurements);
    int piece = (int) Math.max(1, Math.min(64, PIECE_DRAWS / (chosen.draws() + 64)));
    for (int done = 0; done < runs; done += batch) {
      int first = done;
      ClosedLoopRun[] active = new ClosedLoopRun[Math.min(batch, runs - first)];
      Parallel.ranges(
          active.length,
          piece,
          (from, to) -> {
            for (int i = from; i < to; i++)
              active[i] =
                  chosen
                      .runs()
                      .apply(
                          new RunContext(
                              context, measurements, workspaces, recording.snapshots, first + i));
          });
      for (int t = 0; t <= steps(); t++) {
        recording.add(t, step(active, piece, new StepContext(context, t, active.length)));
        progress.report((long) first * steps() + (long) active.length * t, (long) runs * steps());
      }
      for (ClosedLoopRun run : active) recording.add(run.totals());
    }
    return recording;
  }

  /**
   * Takes every run through a step. Statistics merge in a fixed order, whichever thread computes
   * them.
   */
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
