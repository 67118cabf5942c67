package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.equations.NextValue;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads and checks a plant of equations. */
final class EquationsReader {
  private EquationsReader() {}

  static EquationsPlant read(Node node, List<Signal> signals) {
    node.allow("type", "constants", "let", "state", "action", "next");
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
    List<Axis> state = ScopeReader.axes(stateSpecs, true);
    List<Axis> action = ScopeReader.axes(actionSpecs, false);
    PlantReader.requireSize(node, size(state), size(action));
    Scope variables =
        ScopeReader.withVariables(
            ScopeReader.withVariables(Scope.EMPTY, state, stateSpecs), action, actionSpecs);
    return equations(node, state, new ProductSpace(action), variables.withSignals(signals));
  }

  /**
   * Reads the equations of the variables, if any, that another kind of plant has beside its own.
   *
   * @param outer the names that the other plant gives
   * @param inputs the variables of the other plant, which the equations take as their action
   */
  static EquationsPlant within(Node node, Scope outer, ProductSpace inputs) {
    Map<String, Node> specs = node.find("state").map(Node::entries).orElse(Map.of());
    for (String key : List.of("next", "random")) {
      if (specs.isEmpty() && node.has(key))
        throw node.get(key)
            .error("plant." + key + " has no variable to move", "Add one under plant.state");
    }
    Limits.require(node.place(), specs.size(), Limits.VARIABLES, "variables", "Use fewer");
    List<Axis> state = ScopeReader.axes(specs, true);
    Limits.requirePlant(node.place(), size(state), 1, "Use fewer points or fewer variables");
    return equations(node, state, inputs, ScopeReader.withVariables(outer, state, specs));
  }

  private static EquationsPlant equations(
      Node node, List<Axis> state, ProductSpace actions, Scope variables) {
    Scope scope = ScopeReader.withDefinitions(variables, node);
    scope.requireKnownNames();
    List<NextValue> next = new ArrayList<>();
    EquationsPlant plant =
        new EquationsPlant(
            new ProductSpace(state), actions, scope, Collections.unmodifiableList(next));
    if (state.isEmpty()) return plant;
    Node laws = node.get("next").allow(plant.states().variables());
    ErrorCollector problems = new ErrorCollector();
    for (String name : plant.states().variables()) {
      problems.check(
          () -> next.add(NextValue.of(normal(laws.get(name), name, plant.slots(), scope), scope)));
    }
    problems.throwIfAny();
    return plant;
  }

  /**
   * Reads {@code {mean, std}} or a mean alone. The expressions may name the slots and what the
   * scope defines.
   */
  private static NormalFormula normal(Node node, String variable, List<String> slots, Scope scope) {
    NormalFormula normal =
        node.isText()
            ? new NormalFormula(node.formula(), Formula.parse("0", node))
            : NormalFormula.parse(
                node.allow("mean", "std").get("mean").text(),
                node.find("std").map(Node::text).orElse("0"),
                node);
    Formula mean = normal.mean().forValueOf(variable);
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> mean.bind(slots, scope));
    problems.check(() -> normal.std().bind(slots, scope));
    problems.throwIfAny();
    return new NormalFormula(mean, normal.std());
  }

  private static double size(List<Axis> axes) {
    return axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b);
  }
}
