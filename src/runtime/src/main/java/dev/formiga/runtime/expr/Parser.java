package dev.formiga.runtime.expr;

import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import dev.formiga.runtime.expr.Expression.Unary;
import dev.formiga.runtime.expr.Expression.Variable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Recursive descent over this grammar.
 *
 * <pre>
 * comparison = sum [("&lt;" | "&lt;=" | "&gt;" | "&gt;=" | "==" | "!=") sum]
 * sum        = product {("+" | "-") product}
 * product    = signed {("*" | "/") signed}
 * signed     = ("-" | "+") signed | atom [("^" | "**") signed]
 * atom       = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
 * </pre>
 */
final class Parser {
  private static final Pattern NUMBER =
      Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
  private static final int MAX_NESTING = 100;

  private final String text;
  private final Cursor in;
  private int nesting;

  private record Tree(Expression root, int depth) {}

  Parser(String text) {
    this.text = text;
    this.in = new Cursor(text);
  }

  Expression parse() {
    if (text.length() > Expression.MAX_LENGTH) {
      throw new ExpressionException(
          "longer than the limit of " + Expression.MAX_LENGTH + " characters");
    }
    Tree tree = comparison();
    if (in.more()) throw expected("an operator");
    return tree.root();
  }

  private Tree comparison() {
    Tree left = sum();
    Operator operator = comparator();
    if (operator == null) return left;
    Tree result = join(operator, left, sum());
    if (comparator() != null) throw error("comparisons do not chain: write (a < b)*(b < c)");
    return result;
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
    if (++nesting > MAX_NESTING) throw error("nested past the limit of " + MAX_NESTING + " levels");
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

  private Tree atom() {
    if (in.take("(")) return closed(comparison());
    String number = in.match(NUMBER);
    if (!number.isEmpty()) return new Tree(new Constant(Double.parseDouble(number)), 1);
    String name = in.word("_");
    if (name.isEmpty()) throw expected("a number, a name or \"(\"");
    if (in.take("(")) return closed(call(name));
    return new Tree(name.equals("pi") ? new Constant(Math.PI) : new Variable(name, -1), 1);
  }

  private Tree call(String name) {
    Operator function =
        switch (name) {
          case "min" -> Operator.MIN;
          case "max" -> Operator.MAX;
          case "exp" -> Operator.EXP;
          case "log" -> Operator.LOG;
          case "sqrt" -> Operator.SQRT;
          case "abs" -> Operator.ABS;
          case "sin" -> Operator.SIN;
          case "cos" -> Operator.COS;
          case "tanh" -> Operator.TANH;
          case "floor" -> Operator.FLOOR;
          default -> throw error("unknown function \"" + name + '"');
        };
    Tree tree = comparison();
    if (function != Operator.MIN && function != Operator.MAX) return wrap(function, tree);
    if (!in.take(",")) throw expected("\",\" and a second argument of " + name);
    do {
      tree = join(function, tree, comparison());
    } while (in.take(","));
    return tree;
  }

  private Tree closed(Tree tree) {
    if (!in.take(")")) throw expected("\")\"");
    return tree;
  }

  private Tree wrap(Operator operator, Tree argument) {
    return above(new Unary(operator, argument.root()), argument.depth());
  }

  private Tree join(Operator operator, Tree left, Tree right) {
    return above(
        new Binary(operator, left.root(), right.root()), Math.max(left.depth(), right.depth()));
  }

  private Tree above(Expression root, int depth) {
    if (depth >= Expression.MAX_DEPTH)
      throw error("past the limit of " + Expression.MAX_DEPTH + " terms in a row");
    return new Tree(root, depth + 1);
  }

  private ExpressionException expected(String what) {
    return error("expected " + what + " but found " + in.next());
  }

  private ExpressionException error(String cause) {
    return new ExpressionException(cause + " (character " + in.column() + ")");
  }
}
