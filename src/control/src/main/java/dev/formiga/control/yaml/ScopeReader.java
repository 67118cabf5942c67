package dev.formiga.control.yaml;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.UnknownConstant;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the keys of a plant that give names a meaning: its variables, constants and let. */
final class ScopeReader {
  private static final int MAX_LETS = 1000;

  private ScopeReader() {}

  /**
   * Reads variables by name. If they are {@code ordered}, listed values must rise. Ranges have
   * points only if the plant has a grid.
   */
  static List<Axis> axes(Map<String, Node> specs, boolean ordered, boolean hasGrid) {
    return specs.entrySet().stream()
        .map(spec -> axis(spec.getKey(), spec.getValue(), ordered, hasGrid))
        .toList();
  }

  /** Adds the variables that {@link #axes} read from these nodes. */
  static Scope withVariables(Scope scope, List<Axis> axes, Map<String, Node> specs) {
    for (Axis axis : axes)
      scope = scope.withVariable(axis, Objects.requireNonNull(specs.get(axis.name())));
    return scope;
  }

  /**
   * Adds a plant's {@code constants} and {@code let}. Call {@link Scope#requireKnownNames} once the
   * scope is complete.
   */
  static Scope withDefinitions(Scope scope, Node plant) {
    for (Map.Entry<String, Node> constant : plant.entriesUnder("constants").entrySet())
      scope = withConstant(scope, constant.getKey(), constant.getValue());
    Map<String, Node> lets = plant.entriesUnder("let");
    Limits.require(plant.near("let").place(), lets.size(), MAX_LETS, "names in let", "Use fewer");
    for (Map.Entry<String, Node> let : lets.entrySet())
      scope = scope.withExpression(let.getKey(), let.getValue().formula());
    return scope;
  }

  private static Scope withConstant(Scope scope, String name, Node value) {
    if (!value.isMap()) return scope.withConstant(name, value.formula());
    value.allow("guess", "min", "max");
    return scope.withConstant(
        new UnknownConstant(
            name,
            value.get("guess").number(),
            value.get("min").number(),
            value.get("max").number(),
            value));
  }

  /** Reads a value for each variable, as a list or by variable. A named value may be its name. */
  static double[] point(Node node, Space space) {
    List<String> variables = space.variables();
    if (node.isList()) Checks.count(node, node.items().size(), variables.size());
    double[] point = new double[variables.size()];
    for (int v = 0; v < point.length; v++) {
      Node value =
          node.isList() ? node.items().get(v) : node.allow(variables).get(variables.get(v));
      List<String> names = space.valueNames(v);
      point[v] =
          !names.isEmpty() && isName(value)
              ? space.valueOf(v, value.choice(names.toArray(String[]::new)))
              : value.number();
    }
    return point;
  }

  private static Axis axis(String name, Node spec, boolean ordered, boolean hasGrid) {
    if (spec.allow("range", "points", "periodic", "values")
        .either("range", "values")
        .equals("range")) {
      double[] range = spec.get("range").numbers(2);
      if (!(range[0] < range[1] && Double.isFinite(range[1] - range[0]))) {
        throw spec.error(spec.path() + " has an empty range", "Write it as [low, high]");
      }
      boolean periodic = spec.find("periodic").filter(Node::isTrue).isPresent();
      if (!hasGrid) return Axis.continuous(name, range[0], range[1], periodic);
      if (!spec.has("points"))
        throw spec.error(
            spec.path() + " has no \"points\"",
            "Add it, or design with no grid by controller: {family: affine}");
      int points = spec.get("points").integer(2, Limits.STATES);
      return periodic
          ? Axis.periodic(name, range[0], range[1], points)
          : Axis.range(name, range[0], range[1], points);
    }
    Node list = spec.allow("values").get("values");
    if (list.isList() && list.items().stream().anyMatch(ScopeReader::isName))
      return named(name, list);
    double[] values = list.numbers();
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

  /** A word is a name, unless it starts an expression for a number, such as pi/2 or sqrt(2). */
  private static boolean isName(Node item) {
    return item.isText() && item.text().matches("(?!pi\\b)[\\p{L}_][^(]*+");
  }

  private static Axis named(String variable, Node list) {
    Set<String> names = new LinkedHashSet<>();
    for (Node item : list.items()) {
      if (!isName(item))
        throw item.error(list.path() + " mixes names and numbers", "Use one kind throughout");
      if (!names.add(item.text()))
        throw item.error(
            list.path() + " has " + Names.quote(item.text()) + " twice", "List each value once");
    }
    return Axis.named(variable, List.copyOf(names));
  }
}
