package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression in a scenario. A {@link Scope} gives its names their meanings.
 *
 * @param location where it stands
 * @param text the expression as the user wrote it
 * @param expression its tree, with no name looked up yet
 * @param target the variable that it gives a value to, whose named values it may use, or null
 */
public record Formula(
    Location location, String text, Expression expression, @Nullable String target) {
  private static final Pattern MISTAKEN_OPERATOR = Pattern.compile("[&|]|!(?!=)|(?<![<>=!])=(?!=)");

  /** Parses an expression, or refuses it with a message that points at its location. */
  public static Formula parse(String text, Location location) {
    try {
      return new Formula(location, text, Expression.parse(text), null);
    } catch (ExpressionException e) {
      throw location.error(location.path() + " is malformed: " + e.getMessage(), advice(text));
    }
  }

  private static String advice(String text) {
    if (Checks.hasUnmatchedBrackets(text)) return "Match the brackets. " + Checks.QUOTE_COMMAS;
    if (MISTAKEN_OPERATOR.matcher(text).find())
      return "Write == for equal, and the words and, or and not for conditions";
    if (text.contains("%")) return "Write mod(a, b) for a remainder, and 0.05 for 5%";
    return "Use numbers with a decimal point, names, + - * / ^, comparisons, and, or, not, and the functions if min max clip abs sign floor ceil round mod exp log sqrt hypot sin cos tan asin acos atan atan2 tanh wrap";
  }

  /** This formula as the value of a variable. */
  public Formula forValueOf(String variable) {
    return new Formula(location, text, expression, variable);
  }

  /** Its value, which must be finite. It may depend only on constants. */
  public double constant(Scope scope) {
    boolean mayBeKnown = !scope.constants().isEmpty() || !scope.expressions().isEmpty();
    double value =
        mayBeKnown || names(scope).isEmpty()
            ? bind(List.of(), scope).evaluate(new double[0])
            : Double.NaN;
    if (Double.isFinite(value)) return value;
    throw location.error(location.path() + " is " + Names.quote(text), "Give a finite number");
  }

  /** The names in it and, to any depth, in the expressions that those stand for. */
  public Set<String> names(Scope scope) {
    return new Binder(scope, List.of()).names(this);
  }

  /** Whether the name is among its {@link #names}. */
  public boolean uses(String name, Scope scope) {
    return names(scope).contains(name);
  }

  /**
   * Substitutes what the scope defines, and refuses any other name that is not a slot. A constant
   * that is listed among the slots is read from its slot.
   */
  public Expression bind(List<String> slots, Scope scope) {
    ExpressionGraph graph = new ExpressionGraph();
    return graph.expression(new Binder(scope, slots).bind(this, graph));
  }

  /** A text with the same value that names only slots. The formula must use no table. */
  public String standaloneText(List<String> slots, Scope scope) {
    ExpressionGraph graph = new ExpressionGraph();
    int root = new Binder(scope, slots).bind(this, graph);
    if (slots.containsAll(expression.names()) && !scope.defines("not") && scope.time() == null)
      return text;
    return textOf(graph, root, slots);
  }

  /** Writes out a node of this formula's graph, and refuses one that would be too long to parse. */
  String textOf(ExpressionGraph graph, int root, List<String> slots) {
    ExpressionGraph.GraphNode node = graph.node(root);
    String problem = "it has too many terms";
    if (node.treeSize() <= Expression.MAX_LENGTH && node.depth() <= Expression.MAX_DEPTH) {
      String written = new ExpressionText(graph).of(root);
      try {
        var unused = Expression.parse(written, slots);
        return written;
      } catch (ExpressionException e) {
        problem = "it is " + e.getMessage();
      }
    }
    throw location.error(
        location.path() + " is too long once its names are written out: " + problem, "Simplify it");
  }
}
