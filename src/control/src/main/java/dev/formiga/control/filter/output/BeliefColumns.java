package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;

/** The numbers that describe a belief at one step, as the columns of a table. */
public final class BeliefColumns {
  /** The most named states whose probabilities each get a column. */
  private static final int LISTED_STATES = 100;

  private final Space states;
  private final double[] levels;
  private final List<Column> columns = new ArrayList<>();
  private final int listed;

  /**
   * One of the numbers.
   *
   * @param kind "mean", "std", "q" and a percentage, or "probability"
   * @param subject the variable, or for a probability the state
   */
  public record Column(String kind, String subject) {}

  /** Each variable's mean, std and quantiles at the levels; then each named state's probability. */
  public BeliefColumns(Space states, double... levels) {
    this.states = states;
    this.levels = levels.clone();
    for (String variable : states.variables()) {
      columns.add(new Column("mean", variable));
      columns.add(new Column("std", variable));
      for (double level : levels)
        columns.add(new Column("q" + Numbers.show(100 * level), variable));
    }
    listed = states instanceof NamedSpace && states.size() <= LISTED_STATES ? states.size() : 0;
    for (int x = 0; x < listed; x++) columns.add(new Column("probability", states.name(x)));
  }

  /** What the numbers are, in order. */
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  /** The numbers for a filter's present belief. */
  public double[] of(Filter filter) {
    double[] row = new double[columns.size()];
    for (int v = 0, at = 0; v < states.dimension(); v++, at += 2 + levels.length) {
      row[at] = filter.mean(v);
      row[at + 1] = filter.std(v);
      if (levels.length > 0)
        System.arraycopy(filter.quantiles(v, levels), 0, row, at + 2, levels.length);
    }
    if (listed > 0)
      filter.forEachPoint((point, weight) -> row[row.length - listed + (int) point[0]] += weight);
    return row;
  }
}
