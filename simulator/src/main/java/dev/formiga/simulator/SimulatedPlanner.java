package dev.formiga.simulator;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Event;
import dev.formiga.control.scenario.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;

/**
 * The planner of a trial's runs. Runs that tell it the same things get one plan. Threads may share
 * it.
 */
final class SimulatedPlanner {
  /** Where plans are designed. */
  enum Mode {
    /** Virtual time stands still while a plan is designed. */
    INSTANT,
    /** A run in real time goes on, and takes each plan over when it is ready. */
    BACKGROUND,
    /** Another process plans for the fleet, so this planner does nothing. */
    ELSEWHERE
  }

  final Mode mode;
  private final Map<Request, Optional<FleetPlan>> plans = new ConcurrentHashMap<>();
  private final LongAdder turns = new LongAdder();
  private final LongAdder failures = new LongAdder();

  /** The most steps by which a plan took over after its turn. */
  private final LongAccumulator longestDelay = new LongAccumulator(Math::max, 0);

  /**
   * A cause for each step at which it has failed. Of several, the first in the alphabet is kept,
   * whichever thread came first.
   */
  private final NavigableMap<Long, String> causes = new ConcurrentSkipListMap<>();

  private record Request(FleetPlan last, Scenario scenario, FleetReport report) {}

  SimulatedPlanner(Mode mode) {
    this.mode = mode;
  }

  /**
   * Whether each run needs plans of its own, because they depend on what it measures or on who
   * leaves it.
   */
  static boolean plansEachRun(Scenario scenario) {
    return scenario.replanning().isPresent()
        && (readsTotals(scenario)
            || Planner.usesEstimate(scenario)
            || scenario.events().stream().anyMatch(Event.Removal.class::isInstance));
  }

  static boolean readsTotals(Scenario scenario) {
    return Planner.usesSpread(scenario)
        && scenario.objective().isPresent()
        && !scenario.outputs().isEmpty();
  }

  /**
   * The plan from the report's step on, or nothing if the planner fails and the fleet keeps its
   * last.
   */
  CompletableFuture<Optional<FleetPlan>> next(
      FleetPlan last, Scenario scenario, FleetReport report) {
    Request request = new Request(last, scenario, report);
    if (mode == Mode.INSTANT) return CompletableFuture.completedFuture(answer(request));
    // One core is left to the plant, the broadcaster and the agents, which must keep their time.
    ThreadLimit limit = new ThreadLimit(Math.max(1, Parallel.threads() - 1));
    return CompletableFuture.supplyAsync(() -> limit.call(() -> answer(request)));
  }

  private Optional<FleetPlan> answer(Request request) {
    // No lock is held during a design, since a thread that waits in one may take up another run.
    Optional<FleetPlan> known = plans.get(request);
    Optional<FleetPlan> designed = Objects.requireNonNullElseGet(known, () -> design(request));
    Optional<FleetPlan> plan = plans.computeIfAbsent(request, unused -> designed);
    turns.increment();
    if (plan.isEmpty()) failures.increment();
    return plan;
  }

  private Optional<FleetPlan> design(Request request) {
    try {
      return Optional.of(
          Planner.next(request.last, request.scenario, request.report.step(), request.report));
    } catch (InputException | NotConvergedException failure) {
      causes.merge(
          request.report.step(),
          String.valueOf(failure.getMessage()),
          BinaryOperator.minBy(Comparator.naturalOrder()));
      return Optional.empty();
    }
  }

  /** Lets go of the plans of a step that every run has passed. */
  void endStep() {
    plans.clear();
  }

  /** Records that a plan took over so many steps after its turn. */
  void tookOver(long delay) {
    longestDelay.accumulate(delay);
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (longestDelay.get() > 0)
      notes.add(
          "Each plan took over once it was designed, at most "
              + Numbers.count(longestDelay.get(), "step")
              + " after its turn.");
    if (causes.isEmpty()) return notes;
    notes.add(
        String.format(
            Locale.ROOT,
            "The planner failed at %,d of %s, and the fleet kept its last plan. The first was at step %d: %s",
            failures.sum(),
            Numbers.count(turns.sum(), "turn"),
            causes.firstKey(),
            causes.firstEntry().getValue().replaceAll("\\s*\n\\s*", " ")));
    return notes;
  }
}
