package dev.formiga.control.model;

import dev.formiga.control.model.plants.grid.GridPlant;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.model.plants.markov.MarkovPlant;
import dev.formiga.control.yaml.EquationsReader;
import dev.formiga.control.yaml.NetworkReader;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What is controlled: its states, its actions and how one step moves it. */
public interface Plant {
  /** The states. */
  Space states();

  /** The actions. A plant that is only filtered has a single action with no variables. */
  Space actions();

  /** The named numbers that expressions may use. */
  default Map<String, Double> constants() {
    return Map.of();
  }

  /** The state's variables, then the action's. */
  default List<String> variables() {
    List<String> variables = new ArrayList<>(states().variables());
    variables.addAll(actions().variables());
    return variables;
  }

  /** What an expression about one step may name besides constants: {@link #variables}, then t. */
  default List<String> slots() {
    List<String> slots = variables();
    slots.add("t");
    return slots;
  }

  /** Reads a scenario's {@code plant}. */
  static Plant read(Node node) {
    return switch (node.get("type").choice("markov", "equations", "grid", "boolean", "linear")) {
      case "markov" -> MarkovPlant.read(node);
      case "equations" -> EquationsReader.read(node);
      case "grid" -> GridPlant.read(node);
      case "boolean" -> NetworkReader.read(node);
      default -> LinearPlant.read(node);
    };
  }
}
