package dev.formiga.control.expr;

import static dev.formiga.runtime.expr.Operator.ADD;
import static dev.formiga.runtime.expr.Operator.DIVIDE;
import static dev.formiga.runtime.expr.Operator.MULTIPLY;
import static dev.formiga.runtime.expr.Operator.NEGATE;
import static dev.formiga.runtime.expr.Operator.SUBTRACT;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a formula as Σ aₖ(t)·φₖ(x), in which no feature φ names t and no coefficient a names
 * anything else. For {@code (2 + t)*(sin(t) - x)}, the features are 1 and x.
 */
public final class SeparatedSum {
  /** The feature of the term that names only t. */
  public static final String ONE = "1";

  /** The most terms that one product may be multiplied out to. */
  private static final int MAX_TERMS = 256;

  private final ExpressionGraph graph = new ExpressionGraph();
  private final int one = graph.constant(1);

  /** For each node that has such a sum, the node of each coefficient by that of its feature. */
  private final Map<Integer, Map<Integer, Integer>> sums = new HashMap<>();

  private SeparatedSum() {}

  /**
   * Each coefficient, bound to the slots, by the text of its feature. It is empty if t and another
   * slot meet in a function or a divisor, as in {@code sin(x - t)}.
   */
  public static Optional<Map<String, Expression>> of(
      Formula formula, List<String> slots, Scope scope) {
    SeparatedSum sum = new SeparatedSum();
    ExpressionGraph graph = sum.graph;
    int root = graph.add(formula.bind(slots, scope));
    for (int node : graph.neededBy(root)) {
      Map<Integer, Integer> terms = sum.separate(node);
      if (terms != null) sum.sums.put(node, terms);
    }
    Map<Integer, Integer> terms = sum.sums.get(root);
    if (terms == null) return Optional.empty();
    Map<String, Expression> byText = new LinkedHashMap<>();
    terms.forEach(
        (feature, coefficient) ->
            byText.put(formula.textOf(graph, feature, slots), graph.expression(coefficient)));
    return Optional.of(byText);
  }

  /**
   * The text of a formula that has no such sum, with a name in place of each part that names only
   * t.
   *
   * @param parts receives those parts, bound to the slots, by their names
   */
  public static String withNamedParts(
      Formula formula, List<String> slots, Scope scope, Map<String, Expression> parts) {
    ExpressionGraph graph = new ExpressionGraph();
    int root = graph.add(formula.bind(slots, scope));
    List<String> names = new ArrayList<>(slots);
    int[] replaced = new int[root + 1];
    Arrays.setAll(replaced, node -> node);
    for (int node : graph.neededBy(root)) {
      if (Set.of("t").containsAll(graph.expression(node).names())) continue;
      int[] arguments = graph.node(node).arguments().clone();
      for (int i = 0; i < arguments.length; i++) {
        Expression part = graph.expression(arguments[i]);
        if (replaced[arguments[i]] == arguments[i] && part.names().equals(Set.of("t"))) {
          String name = "part" + parts.size();
          while (slots.contains(name)) name += "_";
          parts.put(name, part);
          names.add(name);
          replaced[arguments[i]] = graph.variable(new Expression.Variable(name, names.size() - 1));
        }
        arguments[i] = replaced[arguments[i]];
      }
      replaced[node] = graph.like(graph.node(node).expression(), arguments, graph::variable);
    }
    return formula.textOf(graph, replaced[root], names);
  }

  private @Nullable Map<Integer, Integer> separate(int node) {
    Set<String> names = graph.expression(node).names();
    if (Set.of("t").containsAll(names)) return Map.of(one, node);
    if (!names.contains("t")) return Map.of(node, one);
    int[] arguments = graph.node(node).arguments();
    Map<Integer, Integer> first = sums.get(arguments[0]);
    Map<Integer, Integer> last = sums.get(arguments[arguments.length - 1]);
    Operator operator = graph.node(node).operator();
    if (first == null || last == null || operator == null) return null;
    return switch (operator) {
      case ADD, SUBTRACT -> combine(first, operator, last);
      case NEGATE -> combine(Map.of(), SUBTRACT, last);
      case MULTIPLY ->
          first.size() * last.size() > MAX_TERMS ? null : expand(first, MULTIPLY, last);
      case DIVIDE -> last.size() > 1 ? null : expand(first, DIVIDE, last);
      default -> null;
    };
  }

  /** A sum or a difference, in which terms with the same feature are merged. */
  private Map<Integer, Integer> combine(
      Map<Integer, Integer> first, Operator operator, Map<Integer, Integer> second) {
    Map<Integer, Integer> terms = new LinkedHashMap<>(first);
    second.forEach(
        (feature, coefficient) ->
            add(terms, feature, operator == ADD ? coefficient : graph.apply(NEGATE, coefficient)));
    return terms;
  }

  /** A product or a quotient, term by term. */
  private Map<Integer, Integer> expand(
      Map<Integer, Integer> first, Operator operator, Map<Integer, Integer> second) {
    Map<Integer, Integer> terms = new LinkedHashMap<>();
    first.forEach(
        (phi, a) ->
            second.forEach(
                (psi, b) -> add(terms, apply(phi, operator, psi), apply(a, operator, b))));
    return terms;
  }

  private int apply(int left, Operator operator, int right) {
    if (right == one) return left;
    return left == one && operator == MULTIPLY ? right : graph.apply(operator, left, right);
  }

  private void add(Map<Integer, Integer> terms, int feature, int coefficient) {
    terms.merge(feature, coefficient, (a, b) -> graph.apply(ADD, a, b));
  }
}
