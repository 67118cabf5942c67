package dev.formiga.control.plant;

import dev.formiga.control.io.Node;
import dev.formiga.runtime.space.Space;
import java.util.Map;

/** What is controlled: its states, its actions and how one step moves it. */
public sealed interface Plant permits FinitePlant, LinearPlant {
  /** The states. */
  Space states();

  /** The actions. A plant that is only filtered has a single action with no variables. */
  Space actions();

  /** The named numbers that expressions may use. */
  default Map<String, Double> constants() {
    return Map.of();
  }

  /** Reads a scenario's {@code plant}. */
  static Plant read(Node node) {
    return switch (node.get("type").choice("markov", "equations", "grid", "boolean", "linear")) {
      case "markov" -> MarkovPlant.read(node);
      case "equations" -> EquationsPlant.read(node);
      case "grid" -> GridPlant.read(node);
      case "boolean" -> BooleanPlant.read(node);
      default -> LinearPlant.read(node);
    };
  }
}
