package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.equations.NextValue;
import dev.formiga.control.model.plants.equations.RandomVariable;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and checks a plant of equations. */
final class EquationsReader {
  private static final String FEWER_POINTS = "Use fewer points or fewer variables";

  private EquationsReader() {}

  /** Reads a plant. Without a grid, which is for the affine family, any points are ignored. */
  static Plant read(Node node, List<Signal> signals, double period, boolean hasGrid) {
    node.allow("type", "constants", "let", "state", "action", "random", "next");
    Map<String, Node> stateSpecs = node.get("state").entries();
    Map<String, Node> actionSpecs = node.entriesUnder("action");
    if (stateSpecs.isEmpty())
      throw node.get("state")
          .error("plant.state has no variables", "Add one, as in x: {range: [0, 1], points: 51}");
    Limits.require(
        node.place(),
        stateSpecs.size() + actionSpecs.size(),
        Limits.VARIABLES,
        "variables",
        "Use fewer");
    List<Axis> state = ScopeReader.axes(stateSpecs, true, hasGrid);
    List<Axis> action = ScopeReader.axes(actionSpecs, false, hasGrid);
    if (hasGrid)
      Limits.requirePlant(
          node.place(), Limits.gridSize(state), Limits.gridSize(action), FEWER_POINTS);
    Scope variables =
        ScopeReader.withVariables(
            ScopeReader.withVariables(Scope.EMPTY, state, stateSpecs), action, actionSpecs);
    EquationsPlant plant =
        equations(node, state, new ProductSpace(action), variables.withSignals(signals), period);
    return hasGrid ? plant : plant.withoutGrid(node);
  }

  /**
   * Reads the equations of the variables, if any, that another kind of plant has beside its own.
   *
   * @param outer the names that the other plant gives
   * @param inputs the variables of the other plant, which the equations take as their action
   */
  static EquationsPlant within(Node node, Scope outer, ProductSpace inputs, double period) {
    Map<String, Node> specs = node.entriesUnder("state");
    for (String key : List.of("next", "random")) {
      if (specs.isEmpty() && node.has(key))
        throw node.get(key)
            .error("plant." + key + " has no variable to move", "Add one under plant.state");
    }
    Limits.require(node.place(), specs.size(), Limits.VARIABLES, "variables", "Use fewer");
    List<Axis> state = ScopeReader.axes(specs, true, true);
    Limits.requirePlant(node.place(), Limits.gridSize(state), 1, FEWER_POINTS);
    return equations(node, state, inputs, ScopeReader.withVariables(outer, state, specs), period);
  }

  private static EquationsPlant equations(
      Node node, List<Axis> state, ProductSpace actions, Scope variables, double period) {
    Map<String, Node> draws = node.entriesUnder("random");
    Limits.require(node.place(), draws.size(), Limits.VARIABLES, "random variables", "Use fewer");
    Map<String, Node> specs = new LinkedHashMap<>();
    draws.forEach(
        (name, draw) -> specs.put(name, draw.allow("values", "weights").without("weights")));
    // A variable may have a range in place of values, but a random one may not.
    draws.values().forEach(draw -> draw.get("values"));
    List<Axis> drawn = ScopeReader.axes(specs, false, true);
    Scope scope =
        ScopeReader.withDefinitions(ScopeReader.withVariables(variables, drawn, draws), node);
    scope.requireKnownNames();
    ProductSpace states = new ProductSpace(state);
    List<NextValue> next = new ArrayList<>();
    List<RandomVariable> random = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    for (Axis axis : drawn)
      problems.check(() -> random.add(random(axis, node.get("random").get(axis.name()))));
    if (!state.isEmpty()) node.get("next").allow(states.variables());
    for (String name : states.variables())
      problems.check(() -> next.add(nextValue(node.get("next").get(name), name, scope)));
    EquationsPlant plant =
        new EquationsPlant(states, actions, scope, List.copyOf(next), List.copyOf(random), period);
    problems.throwIfAny();
    plant.requireComplete();
    return plant;
  }

  private static RandomVariable random(Axis axis, Node node) {
    if (!node.has("weights")) return RandomVariable.uniform(axis, node);
    Node weights = node.get("weights");
    return RandomVariable.of(axis, weights.items().stream().map(Node::formula).toList(), weights);
  }

  /** Reads {@code {mean, std}}, {@code {rate, std}}, or a mean alone. */
  private static NextValue nextValue(Node node, String variable, Scope scope) {
    String key = node.isText() ? "mean" : node.allow("mean", "rate", "std").either("mean", "rate");
    Formula first = (node.isText() ? node : node.get(key)).formula();
    Formula std =
        node.isMap() && node.has("std") ? node.get("std").formula() : Formula.parse("0", node);
    return key.equals("rate")
        ? NextValue.ofRate(new NormalFormula(first, std), scope)
        : NextValue.of(new NormalFormula(first.forValueOf(variable), std), scope);
  }
}
