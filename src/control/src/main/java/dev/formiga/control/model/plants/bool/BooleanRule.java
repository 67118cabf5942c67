package dev.formiga.control.model.plants.bool;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.expr.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * Parses a gene's rule into a function of 64 states at once.
 *
 * <pre>
 * any  = all {"|" all}
 * all  = term {"&amp;" term}
 * term = "!" term | "(" any ")" | "0" | "1" | gene
 * </pre>
 */
public final class BooleanRule {
  private static final int MAX_NESTING = 100;

  private final String text;
  private final List<String> genes;
  private final String place;
  private final Cursor in;
  private int nesting;

  /** A rule's value in 64 states, given each gene's value in those states. */
  interface Bits {
    long of(long[] genes);
  }

  private BooleanRule(String text, List<String> genes, String place) {
    this.text = text;
    this.in = new Cursor(text);
    this.genes = genes;
    this.place = place;
  }

  /** Parses a rule over the named genes. A refusal begins with {@code place}. */
  public static Bits parse(String text, List<String> genes, String place) {
    BooleanRule parser = new BooleanRule(text, genes, place);
    Bits rule = parser.any();
    if (parser.in.more()) throw parser.expected("\"&\" or \"|\"");
    return rule;
  }

  private Bits any() {
    List<Bits> parts = new ArrayList<>();
    do {
      parts.add(all());
    } while (in.take("||") || in.take("|"));
    return join(parts, (a, b) -> values -> a.of(values) | b.of(values));
  }

  private Bits all() {
    List<Bits> parts = new ArrayList<>();
    do {
      parts.add(term());
    } while (in.take("&&") || in.take("&"));
    return join(parts, (a, b) -> values -> a.of(values) & b.of(values));
  }

  /** Joins the parts as a balanced tree, so that a long rule cannot overflow the stack. */
  private static Bits join(List<Bits> parts, BinaryOperator<Bits> operator) {
    int half = parts.size() / 2;
    if (half == 0) return parts.get(0);
    return operator.apply(
        join(parts.subList(0, half), operator), join(parts.subList(half, parts.size()), operator));
  }

  private Bits term() {
    if (++nesting > MAX_NESTING)
      throw new InputException(
          place, "a rule is nested past the limit of " + MAX_NESTING + " levels", "Simplify it");
    Bits term;
    if (in.take("!")) {
      Bits inner = term();
      term = values -> ~inner.of(values);
    } else if (in.take("(")) {
      term = any();
      if (!in.take(")")) throw expected("\")\"");
    } else {
      term = word();
    }
    nesting--;
    return term;
  }

  private Bits word() {
    String name = in.word("_.");
    if (name.isEmpty()) throw expected("a gene, \"!\" or \"(\"");
    int gene = genes.indexOf(name);
    if (gene >= 0) return values -> values[gene];
    if (name.equals("1") || name.equalsIgnoreCase("true")) return values -> -1L;
    if (name.equals("0") || name.equalsIgnoreCase("false")) return values -> 0L;
    String fix =
        Names.nearest(name, genes)
            .map(near -> "Did you mean " + Names.quote(near) + "?")
            .orElse("Give it a rule, or add it to plant.inputs");
    throw new InputException(place, "unknown gene " + Names.quote(name), fix);
  }

  private InputException expected(String what) {
    return new InputException(
        place,
        "the rule " + Names.quote(text) + " needs " + what + " at character " + in.column(),
        "Write it with genes, 0, 1, !, &, | and brackets");
  }
}
