package dev.formiga.control.expr;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An expression in a scenario.
 *
 * @param location where it stands
 * @param text the expression as the user wrote it
 * @param expression its tree, with no variable bound yet
 */
public record Formula(Location location, String text, Expression expression) {
  /** Parses an expression, or refuses it with a message that points at its location. */
  public static Formula parse(String text, Location location) {
    try {
      return new Formula(location, text, Expression.parse(text));
    } catch (ExpressionException e) {
      throw location.error(
          location.path() + " is malformed: " + e.getMessage(),
          "Use numbers with a decimal point, names, + - * / ^, comparisons, and, or, not, and the functions if min max clip abs sign floor ceil round mod exp log sqrt hypot sin cos tan asin acos atan atan2 tanh wrap");
    }
  }

  /** Its value, which must be finite. It may name only constants. */
  public double constant(Map<String, Double> constants) {
    boolean known = constants.keySet().containsAll(expression.names());
    double value =
        known || !constants.isEmpty()
            ? bind(List.of(), constants).evaluate(new double[0])
            : Double.NaN;
    if (Double.isFinite(value)) return value;
    throw location.error(location.path() + " is " + Names.quote(text), "Give a finite number");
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
          location.error(
              "unknown name " + Names.quote(name) + " in " + location.path(),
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
    if (constants.isEmpty() && !location.path().startsWith("plant.next."))
      return guess.orElse(choice);
    String add = "add " + Names.quote(name) + " to plant.constants";
    return guess.map(question -> question + " If not, " + add).orElse(choice + ", or " + add);
  }
}
