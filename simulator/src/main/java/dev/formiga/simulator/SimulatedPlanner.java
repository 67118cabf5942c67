package dev.formiga.simulator;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Event;
import dev.formiga.control.scenario.Scenario;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;

/**
 * The planner of a trial's runs. Runs that tell it the same things get one plan. Threads may share
 * it.
 */
final class SimulatedPlanner {
  private final Map<Request, Optional<FleetPlan>> plans = new ConcurrentHashMap<>();
  private final LongAdder turns = new LongAdder();
  private final LongAdder failures = new LongAdder();

  /**
   * A cause for each step at which it has failed. Of several, the first in the alphabet is kept,
   * whichever thread came first.
   */
  private final NavigableMap<Long, String> causes = new ConcurrentSkipListMap<>();

  private record Request(FleetPlan last, Scenario scenario, FleetReport report) {}

  /**
   * Whether each run needs plans of its own, because they depend on what it measures or on who
   * leaves it.
   */
  static boolean plansEachRun(Scenario scenario) {
    return scenario.replanning().isPresent()
        && (readsTotals(scenario)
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
  Optional<FleetPlan> next(FleetPlan last, Scenario scenario, FleetReport report) {
    Request request = new Request(last, scenario, report);
    // No lock is held during a design, since a thread that waits in one may take up another run.
    if (!plans.containsKey(request)) plans.putIfAbsent(request, design(request));
    Optional<FleetPlan> plan = plans.getOrDefault(request, Optional.empty());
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

  List<String> notes() {
    if (causes.isEmpty()) return List.of();
    return List.of(
        String.format(
            Locale.ROOT,
            "The planner failed at %,d of %s, and the fleet kept its last plan. The first was at step %d: %s",
            failures.sum(),
            Numbers.count(turns.sum(), "turn"),
            causes.firstKey(),
            causes.firstEntry().getValue().replaceAll("\\s*\n\\s*", " ")));
  }
}
