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
import dev.formiga.simulator.engine.FleetRun;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.metrics.FigureAggregator;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.PathRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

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

  /**
   * Where each run needs plans of its own, this is both the size of a batch and the most runs that
   * a trial has by default.
   */
  private static final int PLANNED_RUNS = 20;

  /** About how much memory the statistics and series of one channel take at one step. */
  private static final int BYTES_OF_A_CHANNEL = 80;

  private final Scenario scenario;
  private final Plan plan;
  final Worlds worlds;

  /** By class, in the first world. */
  final List<TrialContext> contexts;

  final List<Measurements> measurements;
  final int runs;
  private final double designedCost;
  private final List<RunFactory> engines;
  private boolean recordsPaths;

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
        scenario.simulation().hasTruth()
                || scenario.classes().stream().anyMatch(each -> !each.scenario().truth().isEmpty())
            ? Double.NaN
            : design.cost(),
        plan);
  }

  private Trial(Scenario scenario, Controller controller, double designedCost, Plan plan) {
    this.scenario = scenario;
    this.plan = plan;
    this.designedCost = designedCost;
    int steps = RunLength.steps(scenario, plan);
    worlds = new Worlds(scenario, controller, plan, steps, payloadOptions(scenario, plan));
    contexts = worlds.first().contexts();
    measurements = worlds.first().measurements();
    boolean isCapped =
        plan.runs() == 0
            && scenario.simulation().runs() == 0
            && SimulatedPlanner.plansEachRun(scenario);
    runs = Math.min(RunLength.runs(contexts, plan), isCapped ? PLANNED_RUNS : Integer.MAX_VALUE);
    contexts.forEach(
        context -> FigureAggregator.requireAvailable(context.scenario, context.targets));
    engines =
        byClass(c -> EngineChoice.choose(plan.engine(), contexts.get(c), measurements.get(c)));
  }

  /** Makes a list with an entry for each class, from its position. */
  <T> List<T> byClass(IntFunction<T> part) {
    return IntStream.range(0, contexts.size()).mapToObj(part).toList();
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
      return simulate(engines, SimulatedPlanner.Mode.INSTANT, progress);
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
        scenario,
        contexts.get(0).controller.given,
        designedCost,
        plan.withEngine(Plan.Engine.AGENTS));
  }

  /**
   * Returns a copy that moves each agent, and records every step of the first run's agents for
   * {@link Recording#paths}.
   */
  public Trial withPaths() {
    if (plan.engine() == Plan.Engine.COUNTS)
      throw EngineChoice.refuseCounts("paths are those of single agents");
    Trial copy = uncounted();
    copy.recordsPaths = true;
    return copy;
  }

  /** The scenario as it was given. */
  public Scenario scenario() {
    return scenario;
  }

  /** The number of steps in each run. */
  public int steps() {
    return contexts.get(0).timeline.steps;
  }

  Plan plan() {
    return plan;
  }

  /** Simulates with an engine for each class. */
  Recording simulate(List<RunFactory> chosen, SimulatedPlanner.Mode planning, Progress progress) {
    double bytes = chosen.stream().mapToDouble(RunFactory::bytes).sum();
    boolean plansEachRun = SimulatedPlanner.plansEachRun(scenario);
    int mostRuns = Math.min(runs, plansEachRun ? PLANNED_RUNS : BATCH_RUNS);
    int batch = (int) Math.max(1, Math.min(mostRuns, BATCH_BYTES / bytes));
    int channels = measurements.stream().mapToInt(each -> each.channels.idle + 2).sum();
    double history = (steps() + 1.0) * channels * BYTES_OF_A_CHANNEL;
    Memory.require(
        scenario.location().near("swarm").place(), batch * bytes + history, "this simulation");
    // Where only some classes can be counted, the trial is named after the engine of the others.
    String name =
        chosen.stream().map(RunFactory::name).distinct().count() == 1
            ? chosen.get(0).name()
            : "agents";
    Setup setup =
        new Setup(name, plan.onModel(), scenario.swarm().agents(), runs, steps(), plan.seed());
    Recording recording =
        new Recording(worlds, setup, designedCost, new SimulatedPlanner(planning));
    for (int c = 0; recordsPaths && c < contexts.size(); c++)
      recording.classes.get(c).snapshots.recordPaths(new PathRecorder(contexts.get(c)));
    List<List<Workspace.Pool>> workspaces =
        worlds.all.stream()
            .map(
                world ->
                    byClass(
                        c ->
                            new Workspace.Pool(
                                world.contexts().get(c), world.measurements().get(c))))
            .toList();
    double draws = chosen.stream().mapToDouble(RunFactory::draws).sum();
    int piece = plansEachRun ? 1 : (int) Math.max(1, Math.min(64, PIECE_DRAWS / (draws + 64)));
    for (int done = 0; done < runs; done += batch) {
      int first = done;
      FleetRun[] active = new FleetRun[Math.min(batch, runs - first)];
      Parallel.ranges(
          active.length,
          piece,
          (from, to) -> {
            for (int i = from; i < to; i++)
              active[i] = start(first + i, chosen, workspaces, recording);
          });
      for (int t = 0; t <= steps(); t++) {
        recording.add(t, step(active, piece, t));
        recording.planner.endStep();
        progress.report((long) first * steps() + (long) active.length * t, (long) runs * steps());
      }
      for (FleetRun run : active) recording.add(run.finish());
    }
    return recording;
  }

  private FleetRun start(
      int number,
      List<RunFactory> chosen,
      List<List<Workspace.Pool>> workspaces,
      Recording recording) {
    Map<Class<?>, Object> common = new HashMap<>();
    List<RunContext> own =
        byClass(
            c ->
                new RunContext(
                    contexts.get(c),
                    measurements.get(c),
                    workspaces.get(0).get(c),
                    recording.classes.get(c).snapshots,
                    number,
                    common));
    List<ClosedLoopRun> classes = byClass(c -> chosen.get(c).runs().apply(own.get(c)));
    return new FleetRun(
        classes,
        worlds.change()
            ? new RunChanges(worlds, workspaces, recording.planner, classes, own)
            : FleetRun.Changes.NONE);
  }

  /**
   * Takes every run through a step, and returns each class's statistics. They merge in a fixed
   * order, whichever thread computes them.
   */
  private StepStats[] step(FleetRun[] active, int piece, int t) {
    List<TrialContext> now = worlds.all.get(worlds.indexAt(t)).contexts();
    List<StepContext> step = byClass(c -> new StepContext(now.get(c), t, active.length));
    StepStats[][] stepStats = new StepStats[(active.length - 1) / piece + 1][];
    Parallel.ranges(
        active.length,
        piece,
        (from, to) -> {
          StepStats[] sum = active[from].step(step);
          for (int i = from + 1; i < to; i++) merge(sum, active[i].step(step));
          stepStats[from / piece] = sum;
        });
    for (int k = 1; k < stepStats.length; k++) merge(stepStats[0], stepStats[k]);
    return stepStats[0];
  }

  private static void merge(StepStats[] sum, StepStats[] more) {
    for (int c = 0; c < sum.length; c++) sum[c].merge(more[c]);
  }
}
