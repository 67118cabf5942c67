package dev.formiga.runtime.law;

import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The functions φ that a parametric law weighs, kept as text and compiled once. */
public final class Features {
  private final List<String> texts;
  private final FeatureSignals signals;
  private final List<String> slots;
  private final Expression[] compiled;

  /** Compiles expressions over some variables and signals. They may name nothing else. */
  public Features(List<String> texts, List<String> variables, FeatureSignals signals) {
    this.texts = List.copyOf(texts);
    this.signals = signals;
    List<String> names = new ArrayList<>(variables);
    names.addAll(signals.names());
    slots = List.copyOf(names);
    compiled = new Expression[texts.size()];
    for (int i = 0; i < compiled.length; i++) {
      compiled[i] = Expression.parse(texts.get(i), slots).bind(slots, Map.of());
    }
  }

  /** The expressions, as written. */
  public List<String> texts() {
    return texts;
  }

  /** The signals that they name. */
  public FeatureSignals signals() {
    return signals;
  }

  /** The names of the variables, and then those of the signals. */
  public List<String> slots() {
    return slots;
  }

  /** The number of features. */
  public int size() {
    return compiled.length;
  }

  /** The expressions, with each name bound to its slot. */
  public List<Expression> compiled() {
    return List.of(compiled);
  }

  /**
   * Writes every feature's value at a step.
   *
   * @param point has an entry for each of the {@link #slots}. Those of the signals are overwritten
   */
  public void evaluate(int step, double[] point, double[] values) {
    int count = signals.names().size();
    for (int k = 0; k < count; k++) point[point.length - count + k] = signals.at(step, k);
    for (int i = 0; i < compiled.length; i++) values[i] = compiled[i].evaluate(point);
  }
}
