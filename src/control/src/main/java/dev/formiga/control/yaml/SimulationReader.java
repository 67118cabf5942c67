package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.Formula;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.Simulation.Limit;
import dev.formiga.control.model.Simulation.Never;
import dev.formiga.control.model.Simulation.Requirement;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a scenario's {@code simulation}. */
public final class SimulationReader {
  private static final List<String> FIGURES =
      List.of("cost", "tracking_rms", "total_variation", "idle_share", "switches");

  private SimulationReader() {}

  public static Simulation read(Node node, Plant plant) {
    ErrorCollector problems = new ErrorCollector();
    problems.check(
        () ->
            node.allow(
                "truth", "vary", "faults", "require", "runs", "steps", "feedback", "reference"));
    Simulation read =
        new Simulation(
            problems.read(
                () -> node.find("vary").map(given -> vary(given, plant)).orElse(Map.of()),
                Map.of()),
            problems.read(
                () -> node.find("faults").map(Faults::read).orElse(Faults.NONE), Faults.NONE),
            problems.read(
                () ->
                    node.find("require").map(given -> requirements(given, plant)).orElse(List.of()),
                List.of()),
            problems.read(
                () ->
                    node.find("runs")
                        .map(given -> given.integer(1, Simulation.MOST_RUNS))
                        .orElse(0),
                0),
            problems.read(
                () -> node.find("steps").map(given -> given.integer(1, Limits.HORIZON)).orElse(0),
                0),
            problems.read(
                () ->
                    node.find("feedback")
                        .map(given -> given.choice("true", "false").equals("true"))
                        .orElse(true),
                true),
            node.find("reference"));
    problems.throwIfAny();
    return read;
  }

  /** The true values of some constants. Their expressions name the constants as designed. */
  public static Map<String, Double> truth(Node root, Plant plant) {
    Node node = root.find("simulation").flatMap(block -> block.find("truth")).orElse(null);
    if (node == null) return Map.of();
    if (plant.constants().isEmpty() && !node.entries().isEmpty()) {
      throw node.error(
          "simulation.truth replaces plant.constants, and this plant has none",
          "Remove it. To try a law on another plant, simulate that scenario with its controller");
    }
    Map<String, Double> values = new LinkedHashMap<>();
    node.allow(plant.constants().keySet())
        .entries()
        .forEach((name, value) -> values.put(name, Formula.constant(value, plant.constants())));
    return Collections.unmodifiableMap(values);
  }

  private static Map<String, Double> vary(Node node, Plant plant) {
    if (plant.constants().isEmpty() && !node.entries().isEmpty()) {
      throw node.error(
          "simulation.vary scales plant.constants, and this plant has none",
          "Remove it. To try a law on another plant, simulate that scenario with --controller");
    }
    Map<String, Double> spreads = new LinkedHashMap<>();
    node.allow(plant.constants().keySet())
        .entries()
        .forEach((name, spread) -> spreads.put(name, spread.number(0, 1)));
    spreads.values().removeIf(spread -> spread == 0);
    return spreads;
  }

  private static List<Requirement> requirements(Node node, Plant plant) {
    List<String> keys = new ArrayList<>(FIGURES);
    if (!(plant.states() instanceof NamedSpace))
      plant.states().variables().forEach(name -> keys.add(name + "_rms"));
    keys.add("never");
    ErrorCollector problems = new ErrorCollector();
    List<Requirement> all = new ArrayList<>();
    node.allow(keys)
        .entries()
        .forEach(
            (key, value) -> {
              if (key.equals("never")) {
                value
                    .entries()
                    .forEach(
                        (name, condition) ->
                            problems.check(() -> all.add(never(name, condition, plant))));
              } else {
                problems.check(() -> all.add(new Limit(key, value, value.number())));
              }
            });
    problems.throwIfAny();
    return List.copyOf(all);
  }

  private static Never never(String name, Node node, Plant plant) {
    Formula formula = Formula.read(node);
    Map<String, Double> constants = new HashMap<>(plant.constants());
    Set<String> compared = new HashSet<>();
    for (Space space : List.of(plant.states(), plant.actions())) {
      if (!(space instanceof NamedSpace) || !formula.uses(space.variables().get(0))) continue;
      for (String word : formula.expression().names()) {
        int member = space.indexOf(word);
        if (member < 0) continue;
        if (!compared.add(word))
          throw node.error(word + " names both a state and an action", "Rename one of them");
        constants.put(word, (double) member);
      }
    }
    return new Never(
        name,
        node,
        formula.bind(plant.slots(), constants),
        plant.actions().variables().stream().anyMatch(formula::uses));
  }
}
