package dev.formiga.control.yaml;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads the keys that describe one agent, apart from its plant, in a scenario or in a class. */
final class AgentReader {
  private AgentReader() {}

  /** The names under {@code outputs}, whether or not their expressions are sound. */
  static Set<String> outputNames(Node root) {
    return root.find("outputs")
        .filter(Node::isMap)
        .map(node -> node.entries().keySet())
        .orElse(Set.of());
  }

  /** Reads the costs, the outputs, the safe action and the family of laws. */
  static void readChoices(KeyReader keys, Plant plant, ScenarioBuilder builder) {
    readCosts(keys, builder);
    keys.read("safe_action", node -> safeAction(node, plant.actions(), builder));
    keys.read(
        "controller", node -> builder.family(families -> FamilyReader.read(node, plant, families)));
  }

  private static void readCosts(KeyReader keys, ScenarioBuilder builder) {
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

  private static void safeAction(Node node, Space actions, ScenarioBuilder builder) {
    boolean isName = node.isText() && Checks.indexOrNone(node.text(), actions) >= 0;
    if (isName && (node.is("none") || node.is("nominal"))) {
      throw node.error(
          "safe_action "
              + Names.quote(node.text())
              + " is both a keyword and the name of an action",
          "Write {"
              + actions.variables().get(0)
              + ": "
              + node.text()
              + "} for the action, or rename it");
    }
    if (node.is("none")) {
      builder.silentSafeAction();
    } else if (node.is("nominal")) {
      builder.nominalSafeAction();
    } else if (isName || actions instanceof NamedSpace) {
      Node name = node.isMap() ? node.allow("action").get("action") : node;
      builder.safeAction(actions.point(Checks.index(name, name.text(), actions)));
    } else {
      builder.safeAction(ScopeReader.point(node, actions));
    }
  }

  /** Reads the ideals and the first state. */
  static void readIdeals(Node root, Plant plant, ScenarioBuilder builder) {
    Optional<Node> ideal = root.find("ideal").map(node -> node.allow("state", "action"));
    Optional<Node> written = ideal.flatMap(node -> node.find("state"));
    Optional<Node> state = written.filter(node -> !node.is("plant"));
    Optional<Node> action = ideal.flatMap(node -> node.find("action"));
    Optional<Node> initial = root.find("initial").filter(node -> !node.is("nominal"));
    if (initial.isEmpty() && root.find("initial").isPresent()) builder.nominalInitial();
    if (written.isPresent()) builder.idealStateIsPlant();
    if (!(plant instanceof FinitePlant) && !plant.isGridless()) {
      state.ifPresent(
          node ->
              ideal(
                  node,
                  plant.states(),
                  plant.scope(),
                  new Setters(builder::idealState, builder::idealState),
                  new Setters(builder::idealStatePrecision, builder::idealStatePrecision)));
      action.ifPresent(
          node ->
              ideal(
                  node,
                  plant.actions(),
                  plant.scope(),
                  new Setters(builder::idealAction, builder::idealAction),
                  new Setters(builder::idealActionPrecision, builder::idealActionPrecision)));
      initial.ifPresent(node -> normal(node, "covariance", plant.states(), builder::initial));
      return;
    }
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> state.map(DistributionReader::factors).ifPresent(builder::idealState));
    problems.check(
        () ->
            action
                .map(node -> DemonstrationReader.factors(node, plant))
                .ifPresent(builder::idealAction));
    problems.check(() -> initial.map(DistributionReader::factors).ifPresent(builder::initial));
    problems.throwIfAny();
  }

  /** The builder's two methods for one form of a linear plant's ideal. */
  private record Setters(
      BiConsumer<double[], double[][]> byNumbers, BiConsumer<String[], String[][]> byExpressions) {}

  /**
   * Reads a linear plant's ideal, which gives either a covariance or a precision. It reads numbers,
   * or expressions if some entry names anything.
   */
  private static void ideal(
      Node node, Space space, Scope scope, Setters withCovariance, Setters withPrecision) {
    String key = node.allow("mean", "covariance", "precision").either("covariance", "precision");
    Setters setters = key.equals("covariance") ? withCovariance : withPrecision;
    Optional<Node> mean = node.find("mean");
    if (Stream.concat(mean.stream(), Stream.of(node.get(key)))
        .noneMatch(part -> MatrixReader.hasNames(part, scope))) {
      normal(node, key, space, setters.byNumbers);
      return;
    }
    String[] zeros = Collections.nCopies(space.dimension(), "0").toArray(String[]::new);
    setters.byExpressions.accept(
        mean.map(MatrixReader::row).orElse(zeros), MatrixReader.rows(node.get(key), scope));
  }

  /** Reads a mean over a space, which defaults to 0, and the matrix under a key. */
  private static void normal(
      Node node, String key, Space space, BiConsumer<double[], double[][]> part) {
    int size = space.dimension();
    node.allow("mean", key);
    part.accept(
        node.find("mean").map(given -> given.numbers(size)).orElse(new double[size]),
        node.get(key).matrix().values());
  }
}
