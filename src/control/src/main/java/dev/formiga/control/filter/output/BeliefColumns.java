package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The numbers and names that describe a belief at one step, as the columns of a table. */
public final class BeliefColumns {
  /** A variable with more names than this gets no columns for their probabilities. */
  private static final int MAX_LISTED_NAMES = 100;

  private final Space states;
  private final double[] levels;
  private final List<Column> columns = new ArrayList<>();

  /** The variables whose values are names. */
  private final List<Integer> named;

  /**
   * One of the numbers.
   *
   * @param kind "mean", "std", "q" and a percentage, or "probability"
   * @param subject the variable, or for a probability the named state or value
   */
  record Column(String kind, String subject) {}

  /**
   * A belief.
   *
   * @param numbers a number for each of the {@link #columns}
   * @param likeliest a name for each of the {@link #namedVariables}
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record BeliefRow(double[] numbers, List<String> likeliest) {}

  /** Each variable's mean, std and quantiles at the levels; then the probability of each name. */
  public BeliefColumns(Space states, double... levels) {
    this.states = states;
    this.levels = levels.clone();
    for (String variable : states.variables()) {
      columns.add(new Column("mean", variable));
      columns.add(new Column("std", variable));
      for (double level : levels)
        columns.add(new Column("q" + Numbers.show(100 * level), variable));
    }
    named =
        IntStream.range(0, states.dimension())
            .filter(v -> !states.valueNames(v).isEmpty())
            .boxed()
            .toList();
    for (int v : named) {
      String prefix = states instanceof NamedSpace ? "" : states.variables().get(v) + "_";
      for (String name : listedNames(v)) columns.add(new Column("probability", prefix + name));
    }
  }

  private List<String> listedNames(int variable) {
    List<String> names = states.valueNames(variable);
    return names.size() <= MAX_LISTED_NAMES ? names : List.of();
  }

  /** What the numbers are, in order. */
  List<Column> columns() {
    return columns;
  }

  /** The variables whose values are names, in order. */
  List<String> namedVariables() {
    return named.stream().map(states.variables()::get).toList();
  }

  /** The row for a filter's present belief. */
  BeliefRow of(Filter filter) {
    double[] numbers = new double[columns.size()];
    int at = 0;
    for (int v = 0; v < states.dimension(); v++) {
      numbers[at++] = filter.mean(v);
      numbers[at++] = filter.std(v);
      if (levels.length == 0) continue;
      for (double quantile : filter.quantiles(v, levels)) numbers[at++] = quantile;
    }
    List<String> likeliest = new ArrayList<>();
    for (int v : named) {
      List<String> names = states.valueNames(v);
      NamedBelief belief = new NamedBelief(filter, v, names.size());
      for (int name = 0; name < listedNames(v).size(); name++)
        numbers[at++] = belief.probability(name);
      likeliest.add(names.get(belief.likeliest()));
    }
    return new BeliefRow(numbers, likeliest);
  }
}
