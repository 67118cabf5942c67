package dev.formiga.simulator;

import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Event;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.engine.ClosedLoopRun;
import dev.formiga.simulator.engine.FleetRun;
import dev.formiga.simulator.fleet.LastBroadcast;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies a scenario's events to one run, and gives the run each new plan. */
final class RunChanges implements FleetRun.Changes {
  private final Worlds worlds;
  private final List<List<Workspace.Pool>> workspaces;
  private final SimulatedPlanner planner;
  private final List<ClosedLoopRun> classes;
  private final List<RunContext> runs;
  private final int[] agents;
  private final FleetPlan firstPlan;
  private FleetPlan plan;
  private int world;
  private int nextEvent;

  /** The world and the numbers of agents that the plan in force was designed for. */
  private List<Object> plannedFor;

  /** The plan that is being designed, or null if none is. */
  private @Nullable Turn pending;

  /** One of the planner's turns: its step, what it was told, and the plan that will come of it. */
  private record Turn(
      int step, List<Object> situation, CompletableFuture<Optional<FleetPlan>> plan) {}

  /**
   * The workspaces are by world and then by class. All runs share them until they get a plan of
   * their own.
   */
  RunChanges(
      Worlds worlds,
      List<List<Workspace.Pool>> workspaces,
      SimulatedPlanner planner,
      List<ClosedLoopRun> classes,
      List<RunContext> runs) {
    this.worlds = worlds;
    this.workspaces = workspaces;
    this.planner = planner;
    this.classes = classes;
    this.runs = new ArrayList<>(runs);
    agents = runs.stream().mapToInt(run -> run.context().size.agents).toArray();
    TrialContext first = runs.get(0).context();
    firstPlan = FleetPlan.of(first.broadcaster.scenario, first.controller.given);
    plan = firstPlan;
    plannedFor = situation();
  }

  private List<Object> situation() {
    return List.of(world, Arrays.stream(agents).boxed().toList());
  }

  @Override
  public List<StepContext> beforeMeasuring(List<StepContext> steps) {
    int t = steps.get(0).t;
    if (worlds.indexAt(t) != world) {
      world = worlds.indexAt(t);
      enter();
    }
    for (;
        nextEvent < worlds.events.size() && worlds.events.get(nextEvent).at() == t;
        nextEvent++) {
      if (worlds.events.get(nextEvent) instanceof Event.Removal removal) remove(removal);
    }
    return own(steps);
  }

  private void remove(Event.Removal removal) {
    for (int c = 0; c < agents.length; c++) {
      RunContext run = runs.get(c);
      Optional<Expression> condition = removal.conditionFor(run.context().fleet.classes().get(c));
      if (condition.isEmpty()) continue;
      agents[c] =
          classes
              .get(c)
              .remove(
                  new Departure(
                      run,
                      removal.at(),
                      condition.get(),
                      removal.share(),
                      run.noise(TrialStreams.Use.DEPARTURES, nextEvent)));
    }
    classes
        .get(0)
        .totals()
        .setPresent((double) Arrays.stream(agents).sum() / runs.get(0).context().size.fleetPlants);
  }

  @Override
  public List<StepContext> beforeActing(List<StepContext> steps, StepStats measured) {
    StepContext step = steps.get(0);
    if (pending == null && isTurn(step)) pending = startTurn(step.t, measured);
    Turn turn = pending;
    // The last step waits for a design that is under way, so that none outlasts the run.
    if (turn == null || !(turn.plan.isDone() || step.last)) return steps;
    pending = null;
    Optional<FleetPlan> next = turn.plan.join();
    if (next.isEmpty() || step.last) return steps;
    plan = next.get();
    plannedFor = turn.situation;
    planner.tookOver(step.t - turn.step);
    enter();
    return own(steps);
  }

  private Scenario scenario() {
    return worlds.all.get(world).scenario();
  }

  private boolean isTurn(StepContext step) {
    if (step.last || planner.mode == SimulatedPlanner.Mode.ELSEWHERE) return false;
    boolean wouldRepeatPlan =
        (step.t == 0 || (scenario().schedule().isEndless() && !Planner.usesEstimate(scenario())))
            && situation().equals(plannedFor);
    return !wouldRepeatPlan
        && scenario().replanning().filter(how -> step.t % how.every() == 0).isPresent();
  }

  private Turn startTurn(int t, StepStats measured) {
    Map<String, Double> totals =
        t > 0 && SimulatedPlanner.readsTotals(scenario())
            ? classes.get(0).totals().measuredTotals(measured)
            : Map.of();
    Optional<FleetReport.Estimate> estimate =
        Planner.usesEstimate(scenario())
            ? LastBroadcast.of(runs.get(0)).estimate()
            : Optional.empty();
    FleetReport report =
        new FleetReport(t, totals, Arrays.stream(agents).boxed().toList(), List.of(), estimate);
    return new Turn(t, situation(), planner.next(plan, scenario(), report));
  }

  /** Has every class go on in the present world, under the plan in force. */
  private void enter() {
    Worlds.World now = worlds.all.get(world);
    boolean isShared = plan.equals(firstPlan);
    List<TrialContext> contexts =
        isShared ? now.contexts() : TrialContext.under(plan, now.contexts());
    for (int c = 0; c < contexts.size(); c++) {
      RunContext before = runs.get(c);
      Measurements measurements = now.measurements().get(c);
      Workspace.Pool pool =
          isShared
              ? workspaces.get(world).get(c)
              : new Workspace.Pool(contexts.get(c), measurements);
      runs.set(
          c,
          new RunContext(
              contexts.get(c),
              measurements,
              pool,
              before.snapshots(),
              before.number(),
              before.common()));
      classes.get(c).continueIn(runs.get(c));
    }
  }

  private List<StepContext> own(List<StepContext> steps) {
    return IntStream.range(0, runs.size())
        .mapToObj(c -> steps.get(c).in(runs.get(c).context()))
        .toList();
  }
}
