package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.equations.NextValue;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads and checks a plant of equations. */
final class EquationsReader {
  private EquationsReader() {}

  static EquationsPlant read(Node node) {
    node.allow("type", "constants", "state", "action", "next");
    Map<String, Node> stateSpecs = node.get("state").entries();
    Map<String, Node> actionSpecs = node.find("action").map(Node::entries).orElse(Map.of());
    if (stateSpecs.isEmpty())
      throw node.get("state")
          .error("plant.state has no variables", "Add one, as in x: {range: [0, 1], points: 51}");
    Limits.require(
        node.place(),
        stateSpecs.size() + actionSpecs.size(),
        Limits.VARIABLES,
        "variables",
        "Use fewer");
    Set<String> taken = new HashSet<>();
    List<Axis> state = axes(stateSpecs, taken, true);
    List<Axis> action = axes(actionSpecs, taken, false);
    PlantReader.requireSize(node, size(state), size(action));
    Map<String, Formula> definitions = new LinkedHashMap<>();
    Map<String, Double> constants = new LinkedHashMap<>();
    node.find("constants")
        .map(Node::entries)
        .orElse(Map.of())
        .forEach(
            (name, value) -> {
              definitions.put(Checks.newName(value, name, taken), value.formula());
              constants.put(name, value.formula().constant(constants));
            });
    List<NextValue> next = new ArrayList<>();
    EquationsPlant plant =
        new EquationsPlant(
            new ProductSpace(state),
            new ProductSpace(action),
            Collections.unmodifiableMap(constants),
            Collections.unmodifiableMap(definitions),
            Collections.unmodifiableList(next));
    Node laws = node.get("next").allow(stateSpecs.keySet());
    ErrorCollector problems = new ErrorCollector();
    for (String name : stateSpecs.keySet()) {
      problems.check(
          () -> next.add(NextValue.of(normal(laws.get(name), plant.slots(), constants))));
    }
    problems.throwIfAny();
    return plant;
  }

  /**
   * Reads {@code {mean, std}} or a mean alone. The expressions may name the slots and the
   * constants.
   */
  private static NormalFormula normal(
      Node node, List<String> slots, Map<String, Double> constants) {
    NormalFormula normal =
        node.isText()
            ? new NormalFormula(node.formula(), Formula.parse("0", node))
            : NormalFormula.parse(
                node.allow("mean", "std").get("mean").text(),
                node.find("std").map(Node::text).orElse("0"),
                node);
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> normal.mean().bind(slots, constants));
    problems.check(() -> normal.std().bind(slots, constants));
    problems.throwIfAny();
    return normal;
  }

  private static double size(List<Axis> axes) {
    return axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b);
  }

  private static List<Axis> axes(Map<String, Node> specs, Set<String> taken, boolean ordered) {
    List<Axis> axes = new ArrayList<>();
    specs.forEach((name, spec) -> axes.add(axis(Checks.newName(spec, name, taken), spec, ordered)));
    return axes;
  }

  private static Axis axis(String name, Node spec, boolean ordered) {
    if (spec.allow("range", "points", "periodic", "values")
        .either("range", "values")
        .equals("range")) {
      double[] range = spec.get("range").numbers(2);
      if (!(range[0] < range[1] && Double.isFinite(range[1] - range[0]))) {
        throw spec.error(spec.path() + " has an empty range", "Write it as [low, high]");
      }
      int points = spec.get("points").integer(2, Limits.STATES);
      return spec.find("periodic")
              .filter(flag -> flag.choice("true", "false").equals("true"))
              .isPresent()
          ? Axis.periodic(name, range[0], range[1], points)
          : Axis.range(name, range[0], range[1], points);
    }
    double[] values = spec.allow("values").get("values").numbers();
    if (values.length == 0
        || Arrays.stream(values).map(v -> v + 0.0).distinct().count() < values.length) {
      throw spec.error(spec.path() + " has no values, or one twice", "List each value once");
    }
    if (ordered && IntStream.range(1, values.length).anyMatch(i -> values[i] < values[i - 1])) {
      throw spec.error(
          "the values of " + spec.path() + " are out of order", "List them from least to greatest");
    }
    return Axis.values(name, values);
  }
}
