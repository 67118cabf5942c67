package dev.formiga.simulator;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Event;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.result.FaultInterval;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The worlds that a trial's runs pass through: the scenario as it is written, and as each event
 * that sets keys leaves it.
 */
final class Worlds {
  /**
   * One of them, with an entry in each list for each class.
   *
   * @param from the first step at which it holds
   * @param scenario what a planner reads then
   */
  record World(
      int from, Scenario scenario, List<TrialContext> contexts, List<Measurements> measurements) {}

  final List<World> all = new ArrayList<>();

  /** The events that come within a run. */
  final List<Event> events;

  Worlds(
      Scenario scenario,
      Controller controller,
      Plan plan,
      int steps,
      PayloadSourceFactory.Options payloads) {
    events = scenario.events().stream().filter(event -> event.at() < steps).toList();
    NavigableMap<Integer, Scenario> changes = new TreeMap<>();
    for (Event event : events) {
      if (event instanceof Event.Change change) changes.put(change.at(), change.scenario());
    }
    List<Map.Entry<Integer, Scenario>> worlds = new ArrayList<>(List.of(Map.entry(0, scenario)));
    worlds.addAll(changes.entrySet());
    List<List<TrialContext>> contexts =
        worlds.stream()
            .map(
                world ->
                    TrialContext.ofClasses(
                        overRun(world.getValue(), steps),
                        scenario,
                        controller,
                        plan.onModel(),
                        steps,
                        payloads,
                        plan.seed()))
            .toList();
    List<List<Measurements>> byClass =
        IntStream.range(0, scenario.classes().size())
            .mapToObj(
                c -> Measurements.ofWorlds(contexts.stream().map(world -> world.get(c)).toList()))
            .toList();
    for (Map.Entry<Integer, Scenario> world : worlds) {
      int index = all.size();
      all.add(
          new World(
              world.getKey(),
              world.getValue(),
              contexts.get(index),
              byClass.stream().map(ofClass -> ofClass.get(index)).toList()));
    }
  }

  /**
   * The scenario over a whole run. Under a planner its t goes on past the horizon, where it would
   * otherwise end, start again or be held.
   */
  private static Scenario overRun(Scenario scenario, int steps) {
    if (scenario.replanning().isEmpty() || scenario.schedule().isEndless()) return scenario;
    return Planner.replanning(scenario).over(Math.max(steps, scenario.schedule().horizon()));
  }

  World first() {
    return all.get(0);
  }

  /** The position of the world that holds at a step. */
  int indexAt(int t) {
    int index = all.size() - 1;
    while (all.get(index).from > t) index--;
    return index;
  }

  /** Whether anything changes during a run, so that no one design predicts it. */
  boolean change() {
    return !events.isEmpty() || first().scenario.replanning().isPresent();
  }

  /** The events and the planner's turns, for the time axis. */
  List<FaultInterval> intervals(int steps) {
    List<FaultInterval> intervals = new ArrayList<>();
    events.forEach(
        event ->
            intervals.add(
                new FaultInterval(FaultInterval.EVENT, event.label(), event.at(), event.at())));
    first()
        .scenario
        .replanning()
        .ifPresent(
            how ->
                intervals.add(
                    new FaultInterval(
                        FaultInterval.EVENT,
                        "a new plan every " + Numbers.count(how.every(), "step"),
                        0,
                        steps - 1)));
    return intervals;
  }

  List<String> notes() {
    int late = first().scenario.events().size() - events.size();
    return late == 0
        ? List.of()
        : List.of(
            Numbers.count(late, "event") + " would come after the last move, and had no effect.");
  }
}
