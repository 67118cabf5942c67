package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.internal.input.Memory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps every step's estimates, to give them as one object. Its memory grows with the series. */
public final class Estimates implements EstimateRecorder {
  private final BeliefColumns beliefColumns;
  private final double[][] columns;
  private final Map<String, List<String>> likeliest = new LinkedHashMap<>();
  private final double[] ess;
  private final List<Integer> resampled = new ArrayList<>();
  private final List<Integer> collapsed = new ArrayList<>();
  private boolean sampled;

  /** Makes room for a series of a given length. */
  public Estimates(BeliefColumns beliefColumns, int steps) {
    this.beliefColumns = beliefColumns;
    Memory.require(
        "`estimates in memory`",
        90.0 * steps * (beliefColumns.columns().size() + 1),
        "holding every step, which a CSV file does not need,");
    columns = new double[beliefColumns.columns().size()][steps];
    for (String variable : beliefColumns.namedVariables())
      likeliest.put(variable, new ArrayList<>());
    ess = new double[steps];
  }

  @Override
  public void record(Filter filter, double[] reading) {
    int t = filter.step();
    BeliefColumns.BeliefRow belief = beliefColumns.of(filter);
    for (int i = 0; i < columns.length; i++) columns[i][t] = belief.numbers()[i];
    Iterator<String> names = belief.likeliest().iterator();
    likeliest.values().forEach(steps -> steps.add(names.next()));
    if (filter.outcome().isCollapse()) collapsed.add(t);
    if (!(filter instanceof ParticleFilter particles)) return;
    sampled = true;
    ess[t] = particles.ess();
    if (particles.resamples()) resampled.add(t);
  }

  /**
   * Each kind of figure by its subject, as {@code mean: {level: [...]}}, and the lists of steps.
   */
  public Map<String, Object> asMap() {
    Map<String, Map<String, double[]>> kinds = new LinkedHashMap<>();
    int at = 0;
    for (BeliefColumns.Column column : beliefColumns.columns()) {
      kinds
          .computeIfAbsent(column.kind(), kind -> new LinkedHashMap<>())
          .put(column.subject(), columns[at++]);
    }
    Map<String, Object> result = new LinkedHashMap<>(kinds);
    if (!likeliest.isEmpty()) result.put("likeliest", likeliest);
    if (sampled) result.put("ess", ess);
    result.put("resampled", resampled);
    result.put("collapsed", collapsed);
    return result;
  }
}
