package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;

/** A filter's belief about one variable whose values are names. */
public final class NamedBelief {
  private final double[] probabilities;

  /** Takes the filter's present belief about a variable that has so many names. */
  public NamedBelief(Filter filter, int variable, int names) {
    probabilities = new double[names];
    filter.forEachPoint((point, weight) -> probabilities[(int) point[variable]] += weight);
  }

  /** The probability of the name at a position. */
  public double probability(int name) {
    return probabilities[name];
  }

  /** The position of the likeliest name. The first wins a tie. */
  public int likeliest() {
    int best = 0;
    for (int name = 1; name < probabilities.length; name++) {
      if (probabilities[name] > probabilities[best]) best = name;
    }
    return best;
  }
}
