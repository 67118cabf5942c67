package dev.formiga.control.yaml;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Rewrites a scenario's keys so that they say only what the design depends on. Each file name is
 * replaced by what was read from that file, keys are sorted, and numbers and expressions are
 * written in one way. The result is still a scenario.
 */
final class ResolvedScenario {
  private static final Set<String> MATRICES = Set.of("A", "B", "C", "noise", "covariance");

  private final Scenario scenario;
  private final Space states;
  private final Space actions;

  /** The values that take the place of some nodes. */
  private final IdentityHashMap<Node, Object> resolved = new IdentityHashMap<>();

  private ResolvedScenario(Scenario scenario) {
    this.scenario = scenario;
    Plant first = scenario.classes().get(0).scenario().plant();
    states = first.states();
    actions = first.actions();
  }

  /**
   * The tree, as {@link StoredTree} takes it. A scenario that was built or changed in code has
   * none.
   */
  static Optional<Object> of(Scenario scenario) {
    if (scenario.isVariant() || !(scenario.location() instanceof Node root))
      return Optional.empty();
    ResolvedScenario resolver = new ResolvedScenario(scenario);
    Node design = root.without("simulation").without("log");
    scenario
        .planStart()
        .ifPresent(start -> resolver.resolved.put(root.get("replan"), ReplanReader.tree(start)));
    return Optional.of(
        resolver.tree(scenario.planStart().isPresent() ? design : design.without("replan")));
  }

  private Object tree(Node root) {
    if (scenario.isMixed()) resolveClasses(root.get("swarm"));
    else resolvePlant(root.get("plant"));
    root.find("period").ifPresent(node -> resolved.put(node, scenario.schedule().period()));
    root.find("signals").ifPresent(this::resolveSignals);
    scenario.sensors().ifPresent(sensors -> resolveTables(root.get("sensor"), sensors));
    List<Term> terms = scenario.objective().map(Objective::terms).orElse(List.of());
    terms.forEach(this::resolveLevels);
    // Independent agents follow the same law however many they are, unless a term counts them.
    boolean countsAgents =
        scenario.isMixed()
            || scenario.swarm().shared()
            || terms.stream().anyMatch(Term::countsAgents);
    return value(countsAgents ? root : root.without("swarm"));
  }

  /**
   * Each class holds its own keys in place of a file's name, with its constants already replaced.
   */
  private void resolveClasses(Node swarm) {
    Map<String, Object> classes = new LinkedHashMap<>();
    for (AgentClass each : scenario.classes()) {
      Node keys = ((Node) each.scenario().location()).without("simulation");
      Object tree = new ResolvedScenario(each.scenario()).tree(keys);
      classes.put(
          each.name(), new TreeMap<>(Map.of("agents", (double) each.agents(), "scenario", tree)));
    }
    resolved.put(swarm, Map.of("classes", classes));
  }

  /** A reference or a limit becomes its values, unless those depend on the baseline. */
  private void resolveLevels(Term term) {
    Population population = scenario.population();
    for (Reference level : term.levels().values()) {
      if (level.namesBaseline() || !(level.location() instanceof Node node)) continue;
      int firstStep = term.output().orElseThrow().firstStep(population);
      int firstMove = term.header().firstMove(firstStep, population);
      double[] values = level.values(firstStep, firstMove, population.moves(), () -> new double[0]);
      Arrays.fill(values, 0, firstMove, 0);
      resolved.put(node, values);
    }
  }

  /**
   * A list or a column becomes its values from step 0 to the last of the horizon that it covers.
   */
  private void resolveSignals(Node node) {
    Scope scope = scenario.plant().scope();
    for (Signal signal : scope.signals()) {
      if (signal.series() == null) continue;
      double[] values = signal.values(scope, scenario.schedule().horizon());
      // A list must start at step 0, although nothing reads a step that the signal does not cover.
      if (Double.isNaN(values[0])) values[0] = 0;
      resolved.put(
          node.get(signal.name()), Arrays.stream(values).takeWhile(Double::isFinite).toArray());
    }
  }

  private void resolvePlant(Node plant) {
    Map<String, Object> keys = new TreeMap<>(ResolvedPlant.keys(plant, scenario.plant()));
    plant
        .entries()
        .forEach(
            (key, node) -> {
              if (keys.containsKey(key) || ResolvedPlant.FILE_KEYS.contains(key)) return;
              // The order of the variables decides how states and actions are numbered.
              boolean ordered = key.equals("state") || key.equals("action");
              keys.put(key, ordered ? entries(node, new LinkedHashMap<>()) : entry(key, node));
            });
    resolved.put(plant, keys);
  }

  private void resolveTables(Node node, Sensors sensors) {
    for (Sensors.Channel channel : sensors.channels()) {
      if (!(channel instanceof Sensors.Discrete sensor)) continue;
      resolved.put(
          node.near(sensor.names().get(0)),
          new TreeMap<>(Map.of("table", sensor.table(), "values", sensor.symbols())));
    }
  }

  private Object value(Node node) {
    Object known = resolved.getOrDefault(node, node.contents());
    if (known != null) return known;
    if (node.isMap()) return entries(node, new TreeMap<>());
    if (node.isText()) return scalar(node);
    List<Object> items = node.items().stream().map(this::value).toList();
    return items.stream().allMatch(Double.class::isInstance)
        ? items.stream().mapToDouble(item -> (Double) item).toArray()
        : items;
  }

  private Map<String, Object> entries(Node node, Map<String, Object> entries) {
    node.entries().forEach((key, value) -> entries.put(key, entry(key, value)));
    return entries;
  }

  private Object entry(String key, Node node) {
    if (node.isMap()) return value(node);
    if (key.equals("picture") && states instanceof CellSpace cells) {
      double[] weights = PictureReader.read(node, cells, 0);
      return ResolvedPlant.drawing(cells, index -> weights[index * cells.perCell()] > 0, 'X');
    }
    if (states.size() > 0 || states.axis(0) != null) return value(node);
    // Only a linear plant, whose states have no axes, has matrices and free names of readings.
    if (key.equals("names")) return node.items().stream().map(Node::text).toList();
    boolean isMatrix = MATRICES.contains(key) || (key.equals("precision") && node.namesFile());
    return isMatrix && !MatrixReader.hasNames(node, scenario.plant().scope())
        ? List.of(node.matrix().values())
        : value(node);
  }

  /** The name of a state or an action stays as it was typed, even if it looks like a number. */
  private Object scalar(Node node) {
    String text = node.text();
    if (states.indexOf(text) >= 0 || actions.indexOf(text) >= 0) return text;
    double number = Numbers.parse(text);
    if (Double.isFinite(number)) return number + 0.0;
    String compacted = compact(text.strip());
    if (node.wasFormula() || compacted.equals(text)) return compacted;
    try {
      var unused = Expression.parse(text);
      return compacted;
    } catch (ExpressionException notAnExpression) {
      return text;
    }
  }

  /** In an expression, only a space between two words has a meaning. */
  private static String compact(String expression) {
    char[] letters = expression.toCharArray();
    int kept = 0;
    for (int at = 0; at < letters.length; at++) {
      if (isSpace(letters[at])) continue;
      if (kept > 0
          && isSpace(expression.charAt(at - 1))
          && isInWord(Character.codePointBefore(letters, kept))
          && isInWord(expression.codePointAt(at))) letters[kept++] = ' ';
      letters[kept++] = letters[at];
    }
    return new String(letters, 0, kept);
  }

  private static boolean isSpace(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
  }

  private static boolean isInWord(int letter) {
    return letter == '_' || Character.isLetterOrDigit(letter);
  }
}
