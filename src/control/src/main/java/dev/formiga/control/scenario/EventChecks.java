package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.objective.Objective;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Refuses the events and the replanning that do not fit their scenario. */
final class EventChecks {
  private EventChecks() {}

  static void require(Scenario scenario) {
    for (Event event : scenario.events()) {
      Checks.whole(event.location().near("at"), event.at(), 0, Limits.HORIZON);
      if (event instanceof Event.Removal removal) requireRemoval(removal, scenario);
      if (event instanceof Event.Change change) requireChange(change, scenario);
    }
    if (scenario.replanning().isPresent() && !scenario.hasHorizon())
      throw scenario
          .location()
          .near("replan")
          .error("replan needs a horizon", "Add the number of steps that each plan looks ahead");
  }

  private static void requireRemoval(Event.Removal removal, Scenario scenario) {
    Location at = removal.location();
    Checks.within(at.near("share"), removal.share(), 0, 1);
    if (scenario.swarm().shared())
      throw at.error(
          "agents that share a plant have no state of their own to leave from",
          "Use simulation.faults.dead, or coupling: independent");
    List<AgentClass> named =
        scenario.classes().stream()
            .filter(each -> removal.agentClass().map(each.name()::equals).orElse(true))
            .toList();
    if (named.isEmpty())
      throw at.near("class")
          .error(
              "the fleet has no class " + Names.quote(removal.agentClass().orElseThrow()),
              scenario.isMixed()
                  ? "Name one of "
                      + Names.list(scenario.classes().stream().map(AgentClass::name).toList())
                  : "Remove the key");
    // Binding it again gives the reason why it fits no class.
    if (named.stream().allMatch(each -> removal.conditionFor(each).isEmpty()))
      removal.bind(named.get(0));
  }

  private static void requireChange(Event.Change change, Scenario before) {
    Scenario after = change.scenario();
    Map<String, Function<Scenario, Object>> fixed = new LinkedHashMap<>();
    fixed.put(
        "the fleet's classes or numbers of agents",
        any -> ofClasses(any, each -> List.of(each.name(), each.scenario().swarm())));
    fixed.put(
        "the states or the actions",
        any ->
            ofClasses(
                any,
                each ->
                    List.of(each.scenario().plant().states(), each.scenario().plant().actions())));
    fixed.put("horizon, then, period or start", Scenario::schedule);
    fixed.put(
        "which outputs there are, or whether they name the action",
        any ->
            ofClasses(
                any,
                each ->
                    each.scenario().outputs().stream()
                        .map(output -> List.of(output.name(), output.namesAction()))
                        .toList()));
    fixed.put(
        "which terms the objective has",
        any ->
            any.objective().map(Objective::terms).orElse(List.of()).stream()
                .map(term -> List.of(term.figures(), term.header().name()))
                .toList());
    fixed.put(
        "whether the plant stays on its grid",
        any -> ofClasses(any, each -> each.scenario().plant().hasExactKernel()));
    fixed.put("which readings there are", any -> any.sensors().map(Sensors::names));
    fixed.put("how often the planner runs", any -> any.replanning().map(Replanning::every));
    fixed.forEach(
        (what, part) -> {
          if (part.apply(before).equals(part.apply(after))) return;
          throw change
              .location()
              .error(
                  "an event cannot change " + what,
                  "State that from the start, and let the event change only values. To shut cells of a map, set plant.closed; to lose agents, use remove");
        });
  }

  private static List<Object> ofClasses(Scenario scenario, Function<AgentClass, Object> part) {
    return scenario.classes().stream().map(part).toList();
  }
}
