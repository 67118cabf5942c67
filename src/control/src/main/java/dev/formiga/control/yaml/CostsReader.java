package dev.formiga.control.yaml;

import dev.formiga.control.scenario.Scenario;
import java.util.Set;

/** Reads a scenario's {@code cost}, {@code final_cost}, {@code forbid} and {@code outputs}. */
final class CostsReader {
  private CostsReader() {}

  /** The names under {@code outputs}, whether or not their expressions are sound. */
  static Set<String> outputNames(Node root) {
    return root.find("outputs")
        .filter(Node::isMap)
        .map(node -> node.entries().keySet())
        .orElse(Set.of());
  }

  static void read(KeyReader keys, Scenario.Builder builder) {
    keys.read("cost", node -> builder.cost(node.text()));
    keys.read("final_cost", node -> builder.finalCost(node.text()));
    keys.read(
        "forbid",
        node -> {
          for (Node item : node.oneOrMore()) builder.forbid(item.text());
        });
    keys.read(
        "outputs",
        node ->
            node.entries()
                .forEach(
                    (name, value) ->
                        keys.problems().check(() -> builder.output(name, value.text()))));
  }
}
