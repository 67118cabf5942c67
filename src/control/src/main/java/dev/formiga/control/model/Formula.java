package dev.formiga.control.model;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An expression in a scenario.
 *
 * @param node where it stands
 * @param expression its tree, with no variable bound yet
 */
public record Formula(Node node, Expression expression) {
  /** Parses a scalar. */
  public static Formula read(Node node) {
    try {
      return new Formula(node, Expression.parse(node.text()));
    } catch (ExpressionException e) {
      throw node.error(
          node.path() + " is malformed: " + e.getMessage(),
          "Use numbers with a decimal point, names, + - * / ^, comparisons and exp log sqrt abs sin cos tanh floor min max");
    }
  }

  /** The finite value of a scalar that may name only constants. */
  public static double constant(Node node, Map<String, Double> constants) {
    Formula formula = read(node);
    boolean known = constants.keySet().containsAll(formula.expression.names());
    double value =
        known || !constants.isEmpty()
            ? formula.bind(List.of(), constants).evaluate(new double[0])
            : Double.NaN;
    if (Double.isFinite(value)) return value;
    throw node.error(node.path() + " is " + Names.quote(node.text()), "Give a finite number");
  }

  /** Whether it names the variable. */
  public boolean uses(String variable) {
    return expression.names().contains(variable);
  }

  /** Compiles it over the slots, refusing any name that is neither a slot nor a constant. */
  public Expression bind(List<String> slots, Map<String, Double> constants) {
    List<String> known = new ArrayList<>(slots);
    known.addAll(constants.keySet());
    ErrorCollector problems = new ErrorCollector();
    for (String name : expression.names()) {
      if (known.contains(name)) continue;
      problems.add(
          node.error(
              "unknown name " + Names.quote(name) + " in " + node.path(),
              fix(name, known, constants)));
    }
    problems.throwIfAny();
    return expression.bind(slots, constants);
  }

  /** Only some plants have constants, so adding one is advised only where the plant takes them. */
  private String fix(String name, List<String> known, Map<String, Double> constants) {
    Optional<String> guess =
        Names.nearest(name, known).map(near -> "Did you mean " + Names.quote(near) + "?");
    String choice = known.isEmpty() ? "Use a number" : "Use one of " + Names.list(known);
    if (constants.isEmpty() && !node.path().startsWith("plant.next.")) return guess.orElse(choice);
    String add = "add " + Names.quote(name) + " to plant.constants";
    return guess.map(question -> question + " If not, " + add).orElse(choice + ", or " + add);
  }
}
