package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a scenario's {@code swarm.classes}. What the top file says about one class, such as its
 * constants, is moved into that class's keys before they are read, and keeps its own file and line.
 */
final class ClassReader {
  /** The keys that describe one agent. In a mixed fleet, only the file of a class has them. */
  private static final List<String> OF_CLASS =
      List.of(
          "plant",
          "ideal",
          "initial",
          "effort",
          "cost",
          "final_cost",
          "forbid",
          "outputs",
          "controller",
          "safe_action");

  private static final int MAX_CLASSES = 1000;

  private final Node top;
  private final List<Signal> signals;
  private final StepTimes steps;
  private final Map<String, Member> members = new LinkedHashMap<>();

  /**
   * A class whose plant has been read. Its keys grow as the top file's simulation is shared out.
   */
  private static final class Member {
    final Plant plant;
    final int agents;
    Node keys;

    Member(Node keys, Plant plant, int agents) {
      this.keys = keys;
      this.plant = plant;
      this.agents = agents;
    }
  }

  /** Whether the top of a scenario states classes. */
  static boolean statesClasses(Node top) {
    return top.find("swarm").filter(swarm -> swarm.isMap() && swarm.has("classes")).isPresent();
  }

  /** Reads the plant of each class. */
  ClassReader(Node top, List<Signal> signals, StepTimes steps) {
    this.top = top;
    this.signals = signals;
    this.steps = steps;
    ErrorCollector problems = new ErrorCollector();
    requireTopKeys(problems);
    Node classes = top.get("swarm").get("classes");
    if (classes.entries().isEmpty())
      throw classes.error(
          "the fleet has no classes",
          "Add one, as in fridges: {scenario: fridge.yaml, agents: 100}");
    Limits.require(
        classes.place(),
        classes.entries().size(),
        MAX_CLASSES,
        "classes",
        "Merge those that are alike, and use simulation.vary");
    classes
        .entries()
        .forEach((name, entry) -> problems.check(() -> members.put(name, member(entry))));
    problems.throwIfAny();
  }

  private void requireTopKeys(ErrorCollector problems) {
    List<Node> misplaced = new ArrayList<>();
    OF_CLASS.forEach(key -> top.find(key).ifPresent(misplaced::add));
    top.find("simulation", "vary").ifPresent(misplaced::add);
    for (Node node : misplaced)
      problems.add(
          node.error(
              node.path() + " belongs to a class, and this file describes the fleet",
              "Move it to the file of each class"));
    if (top.has("sensor"))
      problems.add(
          top.get("sensor")
              .error(
                  "the agents of a class read their own state, so a mixed fleet has no sensor",
                  "Remove it"));
    Node swarm = top.get("swarm");
    problems.check(() -> swarm.allow("classes", "agents", "coupling"));
    if (swarm.has("agents"))
      problems.add(
          swarm
              .get("agents")
              .error("swarm has both agents and classes", "Give each class its agents"));
    if (swarm.has("coupling") && !swarm.get("coupling").is("independent"))
      problems.add(
          swarm
              .get("coupling")
              .error("the agents of a class each have their own plant", "Remove coupling"));
  }

  private Member member(Node entry) {
    Node stated = entry.allow("scenario", "agents", "constants").get("scenario");
    int agents = entry.get("agents").integer(1, Limits.AGENTS);
    Node keys = stated.isMap() ? stated : Node.read(stated.toFile());
    requireClassKeys(keys);
    if (entry.has("constants")) keys = withConstants(keys, entry.get("constants"));
    return new Member(keys, steps.window().apply(PlantReader.read(keys, signals, steps)), agents);
  }

  private void requireClassKeys(Node keys) {
    List<Node> misplaced = new ArrayList<>();
    keys.entries()
        .forEach(
            (key, node) -> {
              if (key.equals("simulation"))
                misplaced.addAll(node.without("vary").entries().values());
              else if (!OF_CLASS.contains(key) && ScenarioReader.KEYS.contains(key))
                misplaced.add(node);
            });
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> keys.allow(ScenarioReader.KEYS));
    for (Node node : misplaced)
      problems.add(
          node.error(
              node.path() + " does not belong to a class",
              "Remove it here. What holds for the whole fleet goes in "
                  + top.file().getFileName()));
    problems.throwIfAny();
  }

  private static Node withConstants(Node keys, Node values) {
    Set<String> known = keys.get("plant").entriesUnder("constants").keySet();
    if (known.isEmpty() && !values.entries().isEmpty())
      throw values.error(
          values.path() + " replaces plant.constants, and this class has none", "Remove it");
    for (Map.Entry<String, Node> value : values.allow(known).entries().entrySet())
      keys = keys.with(List.of("plant", "constants", value.getKey()), value.getValue());
    return keys;
  }

  /** The plant of the first class. */
  Plant firstPlant() {
    return members.values().iterator().next().plant;
  }

  /** The names of all the classes' outputs. */
  Set<String> outputNames() {
    Set<String> names = new LinkedHashSet<>();
    members.values().forEach(member -> names.addAll(AgentReader.outputNames(member.keys)));
    return names;
  }

  /** Reads the rest of each class, and adds it to the fleet. */
  void addTo(ScenarioBuilder fleet) {
    ErrorCollector problems = new ErrorCollector();
    top.entriesUnder("simulation", "truth")
        .forEach((key, value) -> problems.check(() -> shareTruth(key, value)));
    top.entriesUnder("simulation", "require", "never")
        .forEach((key, value) -> problems.check(() -> shareCondition(key, value)));
    members.forEach(
        (name, member) ->
            problems.check(() -> fleet.agentClass(name, scenario(member), member.agents)));
    problems.throwIfAny();
  }

  /** The top file's simulation, without what {@link #addTo} gives to the classes. */
  Node fleetSimulation(Node simulation) {
    Node rest = simulation;
    for (String key : top.entriesUnder("simulation", "truth").keySet()) {
      if (!isSignal(key)) rest = rest.with(List.of("truth"), rest.get("truth").without(key));
    }
    return rest.has("require")
        ? rest.with(List.of("require"), rest.get("require").without("never"))
        : rest;
  }

  private boolean isSignal(String name) {
    return signals.stream().anyMatch(signal -> signal.name().equals(name));
  }

  /** A true constant goes to every class that has it, unless it stands under the name of one. */
  private void shareTruth(String key, Node value) {
    if (isSignal(key)) return;
    Member named = members.get(key);
    if (named != null && value.isMap()) {
      value
          .allow(named.plant.constants().keySet())
          .entries()
          .forEach((constant, given) -> give(named, given, "truth", constant));
      return;
    }
    Set<String> known = new LinkedHashSet<>();
    members.values().forEach(member -> known.addAll(member.plant.constants().keySet()));
    signals.forEach(signal -> known.add(signal.name()));
    if (value.isMap()) known.addAll(members.keySet());
    Checks.keys(top.get("simulation").get("truth"), List.of(key), known);
    for (Member member : members.values()) {
      boolean hasOwn = member.keys.find("simulation", "truth", key).isPresent();
      if (member.plant.constants().containsKey(key) && !hasOwn) give(member, value, "truth", key);
    }
  }

  /** A condition goes to the class that it names, or else to every class that has all its names. */
  private void shareCondition(String name, Node value) {
    if (value.isMap() && value.has("class")) {
      String chosen = value.get("class").choice(members.keySet().toArray(String[]::new));
      give(
          Objects.requireNonNull(members.get(chosen)),
          value.without("class"),
          "require",
          "never",
          name);
      return;
    }
    Formula condition = (value.isMap() ? value.get("when") : value).formula();
    List<InputException> refusals = new ArrayList<>();
    for (Member member : members.values()) {
      try {
        var unused = condition.bind(member.plant.slots(), member.plant.scope());
        give(member, value, "require", "never", name);
      } catch (InputException notOfThisClass) {
        refusals.add(notOfThisClass);
      }
    }
    if (refusals.size() == members.size()) throw refusals.get(0);
  }

  private static void give(Member member, Node value, String... keys) {
    member.keys =
        member.keys.with(Stream.concat(Stream.of("simulation"), Stream.of(keys)).toList(), value);
  }

  private Scenario scenario(Member member) {
    ScenarioBuilder builder = Scenario.builder(member.plant, member.keys);
    Schedule schedule = steps.schedule();
    if (!schedule.isEndless()) builder.horizon(schedule.horizon());
    KeyReader keys = new KeyReader(member.keys);
    keys.read("effort", node -> builder.effort(node.positive()));
    AgentReader.readChoices(keys, member.plant, builder);
    keys.read(
        "simulation",
        node ->
            builder.simulation(
                settings ->
                    SimulationReader.read(node, member.plant, steps, false, List.of(), settings)));
    keys.problems().check(() -> AgentReader.readIdeals(member.keys, member.plant, builder));
    keys.throwIfAny();
    return builder.build();
  }
}
