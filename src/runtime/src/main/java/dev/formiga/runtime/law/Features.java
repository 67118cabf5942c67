package dev.formiga.runtime.law;

import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;

/** The functions φ that a parametric law weighs, kept as text and compiled once. */
public final class Features {
  private final List<String> texts;
  private final Expression[] compiled;

  /** Compiles expressions over the given variables. They may name nothing else. */
  public Features(List<String> texts, List<String> variables) {
    this.texts = List.copyOf(texts);
    this.compiled = new Expression[texts.size()];
    for (int i = 0; i < compiled.length; i++) {
      compiled[i] = Expression.parse(texts.get(i), variables).bind(variables, Map.of());
    }
  }

  /** The expressions, as written. */
  public List<String> texts() {
    return texts;
  }

  /** The expressions, with each variable bound to its position in a point. */
  public List<Expression> compiled() {
    return List.of(compiled);
  }

  /** The number of features. */
  public int size() {
    return compiled.length;
  }

  /** Writes every feature's value at a point. */
  public void evaluate(double[] point, double[] values) {
    for (int i = 0; i < compiled.length; i++) values[i] = compiled[i].evaluate(point);
  }
}
