package dev.formiga.runtime.expr;

import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Conditional;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.expr.Expression.Unary;
import dev.formiga.runtime.expr.Expression.Variable;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Recursive descent over this grammar.
 *
 * <pre>
 * either     = both {"or" both}
 * both       = negation {"and" negation}
 * negation   = "not" negation | comparison
 * comparison = sum {("&lt;" | "&lt;=" | "&gt;" | "&gt;=" | "==" | "!=") sum}
 * sum        = product {("+" | "-") product}
 * product    = signed {("*" | "/") signed}
 * signed     = ("-" | "+") signed | atom [("^" | "**") signed]
 * atom       = number | name | name "(" either {"," either} ")" | "(" either ")"
 * </pre>
 *
 * <p>No word is reserved. A word is a function only before a bracket, and an operator only where
 * one can stand.
 */
final class Parser {
  private static final Pattern NUMBER =
      Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
  private static final String WORD_END = "(?![\\p{L}\\p{Nd}_])";
  private static final Pattern AND = Pattern.compile("and" + WORD_END);
  private static final Pattern OR = Pattern.compile("or" + WORD_END);
  private static final Pattern NOT =
      Pattern.compile("not" + WORD_END + "(?=\\s*+[-+(.\\p{L}\\p{Nd}_])");
  private static final int MAX_NESTING = 100;

  /** A chain uses its middle operands twice, so nested chains could outgrow any text. */
  private static final int MAX_OPERATIONS = 2 * Expression.MAX_LENGTH;

  private final String text;
  private final Cursor in;
  private final boolean notIsName;
  private int nesting;

  private record Tree(Expression root, int depth, int size) {}

  Parser(String text, boolean notIsName) {
    this.notIsName = notIsName;
    this.text = text;
    this.in = new Cursor(text);
  }

  Expression parse() {
    if (text.length() > Expression.MAX_LENGTH) {
      throw new ExpressionException(
          "longer than the limit of " + Expression.MAX_LENGTH + " characters");
    }
    Tree tree = either();
    if (in.more()) throw expected("an operator");
    return tree.root();
  }

  private Tree either() {
    Tree tree = both();
    while (!in.match("o", OR).isEmpty()) tree = join(Operator.OR, tree, both());
    return tree;
  }

  private Tree both() {
    Tree tree = negation();
    while (!in.match("a", AND).isEmpty()) tree = join(Operator.AND, tree, negation());
    return tree;
  }

  private Tree negation() {
    if (notIsName || in.match("n", NOT).isEmpty()) return comparison();
    descend();
    Tree tree = wrap(Operator.NOT, negation());
    nesting--;
    return tree;
  }

  private Tree comparison() {
    Tree left = sum();
    Tree chain = null;
    for (Operator operator = comparator(); operator != null; operator = comparator()) {
      Tree right = sum();
      Tree link = join(operator, left, right);
      chain = chain == null ? link : join(Operator.AND, chain, link);
      left = right;
    }
    return chain == null ? left : chain;
  }

  private @Nullable Operator comparator() {
    if (in.take("<=")) return Operator.AT_MOST;
    if (in.take(">=")) return Operator.AT_LEAST;
    if (in.take("==")) return Operator.EQUAL;
    if (in.take("!=")) return Operator.UNEQUAL;
    if (in.take("<")) return Operator.LESS;
    return in.take(">") ? Operator.GREATER : null;
  }

  private Tree sum() {
    Tree tree = product();
    while (true) {
      if (in.take("+")) tree = join(Operator.ADD, tree, product());
      else if (in.take("-")) tree = join(Operator.SUBTRACT, tree, product());
      else return tree;
    }
  }

  private Tree product() {
    Tree tree = signed();
    while (true) {
      if (in.take("*")) tree = join(Operator.MULTIPLY, tree, signed());
      else if (in.take("/")) tree = join(Operator.DIVIDE, tree, signed());
      else return tree;
    }
  }

  private Tree signed() {
    descend();
    Tree tree;
    if (in.take("-")) {
      tree = wrap(Operator.NEGATE, signed());
    } else if (in.take("+")) {
      tree = signed();
    } else {
      tree = atom();
      if (in.take("^") || in.take("**")) tree = join(Operator.POWER, tree, signed());
    }
    nesting--;
    return tree;
  }

  private void descend() {
    if (++nesting > MAX_NESTING) throw error("nested past the limit of " + MAX_NESTING + " levels");
  }

  private Tree atom() {
    if (in.take("(")) return closed(either());
    String number = in.match("0123456789.", NUMBER);
    if (!number.isEmpty()) return above(new Constant(Double.parseDouble(number)));
    String name = in.word("_");
    if (name.isEmpty()) throw expected("a number, a name or \"(\"");
    if (in.take("(")) return closed(call(name));
    return above(name.equals("pi") ? new Constant(Math.PI) : new Variable(name, -1));
  }

  private Tree call(String name) {
    if (name.equals("if") || name.equals("clip")) {
      Tree first = either();
      Tree second = argument("second", name);
      Tree third = argument("third", name);
      return name.equals("if")
          ? above(new Conditional(first.root(), second.root(), third.root()), first, second, third)
          : join(Operator.MIN, join(Operator.MAX, first, second), third);
    }
    Operator function = function(name);
    if (function.isUnary()) return wrap(function, either());
    Tree tree = join(function, either(), argument("second", name));
    boolean takesMore = function == Operator.MIN || function == Operator.MAX;
    while (takesMore && in.take(",")) tree = join(function, tree, either());
    return tree;
  }

  private Operator function(String name) {
    for (Operator operator : Operator.values()) {
      if (operator.isFunction() && operator.name().toLowerCase(Locale.ROOT).equals(name))
        return operator;
    }
    if (name.equals("not")) throw error("\"not\" needs brackets around it here");
    throw error("unknown function \"" + name + '"');
  }

  private Tree argument(String position, String function) {
    if (!in.take(",")) throw expected("\",\" and a " + position + " argument of " + function);
    return either();
  }

  private Tree closed(Tree tree) {
    if (!in.take(")")) throw expected("\")\"");
    return tree;
  }

  private Tree wrap(Operator operator, Tree argument) {
    return above(new Unary(operator, argument.root()), argument);
  }

  private Tree join(Operator operator, Tree left, Tree right) {
    return above(new Binary(operator, left.root(), right.root()), left, right);
  }

  private Tree above(Expression root, Tree... arguments) {
    int depth = 1;
    int size = 1;
    for (Tree argument : arguments) {
      depth = Math.max(depth, argument.depth() + 1);
      size += argument.size();
    }
    if (depth > Expression.MAX_DEPTH)
      throw error("past the limit of " + Expression.MAX_DEPTH + " terms in a row");
    if (size > MAX_OPERATIONS) throw error("past the limit of " + MAX_OPERATIONS + " operations");
    return new Tree(root, depth, size);
  }

  private ExpressionException expected(String what) {
    return error("expected " + what + " but found " + in.next());
  }

  private ExpressionException error(String cause) {
    return new ExpressionException(cause + " (character " + in.column() + ")");
  }
}
