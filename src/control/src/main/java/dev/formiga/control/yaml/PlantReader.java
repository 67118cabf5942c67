package dev.formiga.control.yaml;

import dev.formiga.control.expr.MatrixFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.model.plants.markov.MarkovPlant;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.RealSpace;
import dev.formiga.runtime.space.Space;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a scenario's {@code plant}. */
final class PlantReader {
  private PlantReader() {}

  /** Reads the plant among the keys of a scenario or a class, whose family may need no grid. */
  static Plant read(Node keys, List<Signal> signals, StepTimes steps) {
    double period = steps.schedule().period();
    Node node = keys.get("plant");
    boolean gridless = keys.find("controller").filter(FamilyReader::isAffine).isPresent();
    return switch (node.get("type")
        .choice("markov", "equations", "grid", "graph", "boolean", "linear")) {
      case "markov" -> with(signals, markov(node, steps));
      case "equations" -> EquationsReader.read(node, signals, period, !gridless);
      case "grid" -> GridReader.read(node, signals, period);
      case "graph" -> with(signals, GraphReader.read(node));
      case "boolean" -> with(signals, NetworkReader.read(node));
      default -> linear(node, signals);
    };
  }

  /** Adds signals to a plant that has no expressions of its own to name them in. */
  private static Plant with(List<Signal> signals, Plant plant) {
    return plant.withScope(plant.scope().withSignals(signals));
  }

  private static Plant markov(Node node, StepTimes steps) {
    node.allow("type", "states", "actions", "transitions");
    Limits.requirePlant(
        node.place(),
        count(node.get("states")),
        node.find("actions").map(PlantReader::count).orElse(1),
        "Use fewer states or fewer actions");
    NamedSpace states = space("state", node.get("states"));
    Space actions =
        node.has("actions") ? space("action", node.get("actions")) : new ProductSpace(List.of());
    Node transitions = node.get("transitions");
    if (TransitionLogReader.isLog(transitions, actions))
      return TransitionLogReader.read(transitions, states, actions, steps);
    TransitionsReader reader = new TransitionsReader(states, actions);
    Kernel kernel = reader.read(transitions);
    return new MarkovPlant(states, actions, kernel).withUnknownPairs(reader.unknownPairs);
  }

  private static int count(Node node) {
    return node.isList() ? node.items().size() : node.integer(1, Limits.STATES);
  }

  private static NamedSpace space(String variable, Node node) {
    if (!node.isList()) {
      Memory.require(node.place(), 150.0 * count(node), "this plant");
      return new NamedSpace(
          variable, IntStream.range(0, count(node)).mapToObj(Integer::toString).toList());
    }
    Set<String> names = new LinkedHashSet<>();
    for (Node item : node.items()) {
      if (!names.add(item.text()))
        throw item.error(node.path() + " has " + Names.quote(item.text()) + " twice", "Rename one");
    }
    if (names.isEmpty())
      throw node.error(node.path() + " is empty", "List the names, or give their count");
    return new NamedSpace(variable, List.copyOf(names));
  }

  private static Plant linear(Node node, List<Signal> signals) {
    node.allow("type", "A", "B", "noise", "states", "actions");
    Scope named = Scope.EMPTY.withSignals(signals);
    MatrixFormula a = MatrixReader.formula(node.get("A"), named);
    int n = a.rows();
    a.requireShape(node.get("A"), n, n);
    MatrixFormula b =
        node.find("B")
            .map(given -> MatrixReader.formula(given, named))
            .orElse(MatrixFormula.of(new double[n][0]));
    Limits.require(
        node.place(), Math.max(n, b.columns()), Limits.VARIABLES, "variables", "Reduce the model");
    Set<String> taken = new HashSet<>();
    RealSpace states = names(node, "states", "x", n, taken);
    RealSpace actions = names(node, "actions", "u", b.columns(), taken);
    return new LinearPlant(
        states,
        actions,
        a,
        b,
        MatrixReader.formula(node.get("noise"), named),
        Scope.of(states, actions, Map.of()).withSignals(signals),
        node);
  }

  private static RealSpace names(
      Node plant, String key, String prefix, int count, Set<String> taken) {
    List<String> names =
        plant.has(key)
            ? plant.get(key).texts(count)
            : IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
    for (String name : names) Checks.newName(plant.near(key), name, taken);
    return new RealSpace(names);
  }
}
