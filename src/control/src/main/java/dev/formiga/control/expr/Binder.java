package dev.formiga.control.expr;

import dev.formiga.control.expr.ValueNames.Use;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Follows the names in one formula through a scope. A slot hides a name of the scope. */
final class Binder {
  private final Scope scope;
  private final List<String> slots;

  /** Every name that was met. */
  private final Set<String> names = new LinkedHashSet<>();

  /** The named expressions that were met, each after those that it uses. */
  private final Map<String, Expression> definitions = new LinkedHashMap<>();

  private record Visit(String name, Expression tree, Iterator<String> pending) {}

  Binder(Scope scope, List<String> slots) {
    this.scope = scope;
    this.slots = slots;
  }

  /** The names in a formula, and in the expressions that those stand for. */
  Set<String> names(Formula formula) {
    tree(formula).names().forEach(this::visit);
    return names;
  }

  /** Adds the formula to a graph, with only slots as variables, and returns its node. */
  int bind(Formula formula, ExpressionGraph graph) {
    Expression tree = tree(formula);
    tree.names().forEach(this::visit);
    requireKnown(formula, tree);
    Map<String, Integer> nodes = new HashMap<>();
    for (String name : names) {
      int slot = slots.indexOf(name);
      Double constant = scope.constants().get(name);
      if (slot >= 0) nodes.put(name, graph.variable(new Variable(name, slot)));
      else if (constant != null) nodes.put(name, graph.constant(constant));
    }
    // A series is read by the step, even where t stands for something else.
    Map<String, Integer> bySteps = Map.copyOf(nodes);
    Expression time = scope.time();
    if (time != null && nodes.containsKey("t")) nodes.put("t", add(time, bySteps, graph));
    definitions.forEach(
        (name, definition) ->
            nodes.put(
                name, add(definition, definition instanceof Lookup ? bySteps : nodes, graph)));
    return add(tree, tree instanceof Lookup ? bySteps : nodes, graph);
  }

  private static int add(Expression tree, Map<String, Integer> nodes, ExpressionGraph graph) {
    return graph.add(tree, variable -> Objects.requireNonNull(nodes.get(variable.name())));
  }

  private Expression tree(Formula formula) {
    boolean notIsName = scope.isVariable("not") || scope.defines("not");
    Expression tree =
        notIsName && !(formula.expression() instanceof Lookup)
            ? Expression.parse(formula.text(), Set.of("not"))
            : formula.expression();
    if (scope.enumerations().findAny().isEmpty()) return tree;
    String target = formula.target();
    return new ValueNames(scope, formula.location())
        .replace(tree, target == null ? null : scope.enumeration(target));
  }

  /** Meets a name and all that it leads to. A chain may be long, so this does not recurse. */
  void visit(String start) {
    Deque<Visit> path = new ArrayDeque<>();
    enter(start, path);
    while (!path.isEmpty()) {
      Visit last = path.getLast();
      if (last.pending().hasNext()) enter(last.pending().next(), path);
      else definitions.put(last.name(), path.removeLast().tree());
    }
  }

  private void enter(String name, Deque<Visit> path) {
    boolean isNew = names.add(name);
    Formula formula = scope.expressions().get(name);
    if (formula == null || slots.contains(name) || definitions.containsKey(name)) return;
    if (isNew) {
      Expression tree = tree(formula);
      path.addLast(new Visit(name, tree, tree.names().iterator()));
      return;
    }
    List<String> between =
        path.stream().map(Visit::name).dropWhile(other -> !other.equals(name)).skip(1).toList();
    throw formula
        .location()
        .error(
            Names.quote(name)
                + " is defined by itself"
                + (between.isEmpty() ? "" : ", through " + Names.list(between)),
            "Define it by other names. A value that lasts from step to step is a state variable");
  }

  /** Refuses the names in the formula's own text that have no meaning. */
  void requireKnown(Formula formula) {
    Expression tree = tree(formula);
    names.addAll(tree.names());
    requireKnown(formula, tree);
  }

  private void requireKnown(Formula formula, Expression tree) {
    ErrorCollector problems = new ErrorCollector();
    for (String name : names) {
      if (slots.contains(name) || scope.defines(name)) continue;
      if (tree.names().contains(name)) {
        problems.add(unknown(name, formula.location()));
        continue;
      }
      String user =
          definitions.entrySet().stream()
              .filter(definition -> definition.getValue().names().contains(name))
              .findFirst()
              .orElseThrow()
              .getKey();
      problems.add(
          scope.isVariable(name)
              ? outOfReach(name, user, formula.location())
              : unknown(name, Objects.requireNonNull(scope.expressions().get(user)).location()));
    }
    problems.throwIfAny();
  }

  private InputException outOfReach(String variable, String user, Location at) {
    return at.error(
        at.path() + " cannot use " + Names.quote(user) + ", which depends on " + variable,
        slots.isEmpty()
            ? "Use only numbers and constants here"
            : "Use only what depends on " + Names.list(slots) + " here");
  }

  private InputException unknown(String name, Location at) {
    return at.error("unknown name " + Names.quote(name) + " in " + at.path(), fix(name, at));
  }

  /** Only some plants have constants, so adding one is advised only where the plant takes them. */
  private String fix(String name, Location at) {
    if (name.equals("not")) return "Put brackets around \"not\" and what it negates";
    List<String> known = new ArrayList<>(slots);
    known.addAll(scope.constants().keySet());
    known.addAll(scope.expressions().keySet());
    scope
        .enumerations()
        .filter(each -> each.use() == Use.ANYWHERE || slots.contains(each.variable()))
        .forEach(each -> known.addAll(each.space().names()));
    Optional<String> guess =
        Names.nearest(name, known).map(near -> "Did you mean " + Names.quote(near) + "?");
    String choice = known.isEmpty() ? "Use a number" : "Use one of " + Names.list(known);
    if (scope.isVariable(name)
        || (scope.constants().isEmpty() && !at.path().startsWith("plant.next.")))
      return guess.orElse(choice);
    String add = "add " + Names.quote(name) + " to plant.constants";
    return guess.map(question -> question + " If not, " + add).orElse(choice + ", or " + add);
  }
}
