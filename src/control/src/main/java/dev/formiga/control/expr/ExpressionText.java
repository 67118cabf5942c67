package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes a node that has no table as text, which parses to the same operations. */
final class ExpressionText {
  // The levels of precedence, from the loosest.
  private static final int OR = 0;
  private static final int AND = 1;
  private static final int NOT = 2;
  private static final int COMPARISON = 3;
  private static final int SUM = 4;
  private static final int PRODUCT = 5;
  private static final int SIGNED = 6;

  private final ExpressionGraph graph;

  ExpressionText(ExpressionGraph graph) {
    this.graph = graph;
  }

  String of(int node) {
    return of(node, OR);
  }

  /** The text, in brackets if it binds more loosely than {@code level}. */
  private String of(int node, int level) {
    Expression e = graph.node(node).expression();
    int[] arguments = graph.node(node).arguments();
    if (e instanceof Expression.Variable variable) return variable.name();
    if (e instanceof Expression.Constant constant) return number(constant.value());
    Operator operator = graph.node(node).operator();
    if (operator == null) return call("if", arguments);
    return switch (operator) {
      case OR -> infix(" or ", OR, arguments, level);
      case AND -> infix(" and ", AND, arguments, level);
      case NOT -> bracket("not " + of(arguments[0], NOT), NOT < level);
      case LESS -> infix(" < ", COMPARISON, arguments, level);
      case AT_MOST -> infix(" <= ", COMPARISON, arguments, level);
      case GREATER -> infix(" > ", COMPARISON, arguments, level);
      case AT_LEAST -> infix(" >= ", COMPARISON, arguments, level);
      case EQUAL -> infix(" == ", COMPARISON, arguments, level);
      case UNEQUAL -> infix(" != ", COMPARISON, arguments, level);
      case ADD -> infix(" + ", SUM, arguments, level);
      case SUBTRACT -> infix(" - ", SUM, arguments, level);
      case MULTIPLY -> infix("*", PRODUCT, arguments, level);
      case DIVIDE -> infix("/", PRODUCT, arguments, level);
      case NEGATE -> bracket("-" + of(arguments[0], SIGNED), SIGNED < level);
      case POWER -> infix("^", SIGNED, arguments, level);
      default -> call(operator.name().toLowerCase(Locale.ROOT), arguments);
    };
  }

  private String infix(String symbol, int own, int[] arguments, int level) {
    boolean groupsLeft = own != COMPARISON && own != SIGNED;
    return bracket(
        of(arguments[0], groupsLeft ? own : own + 1) + symbol + of(arguments[1], own + 1),
        own < level);
  }

  private String call(String function, int[] arguments) {
    return Arrays.stream(arguments)
        .mapToObj(this::of)
        .collect(Collectors.joining(", ", function + "(", ")"));
  }

  private static String number(double value) {
    if (!Double.isFinite(value)) return "(" + (int) Math.signum(value) + "/0)";
    String text = Double.toString(value).replaceFirst("\\.0$", "");
    return bracket(text, text.startsWith("-"));
  }

  private static String bracket(String text, boolean needed) {
    return needed ? "(" + text + ")" : text;
  }
}
