package dev.formiga.control.model.plants.equations;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Chooses the order in which an {@link EliminationTree} sums out the variables. The work of a level
 * depends only on which variables are gone by then, so a search over subsets finds the order whose
 * estimated work is least.
 */
final class EliminationOrder {
  /** With more variables than this, they are taken as they come. */
  private static final int MAX_SEARCHED = 12;

  /** What visiting a node costs, in multiplications. */
  private static final double NODE_WORK = 20;

  /** The bands below a node differ a little, so together they cover this many times one band. */
  private static final double SCATTER = 1.4;

  private final Factor[] factors;
  private final int actions;
  private final double[] widths;

  private EliminationOrder(Factor[] factors, int actions) {
    this.factors = factors;
    this.actions = actions;
    widths = Arrays.stream(factors).mapToDouble(factor -> factor.bands().meanWidth()).toArray();
  }

  /** The variables, from the first to be summed out to the last. */
  static int[] of(Factor[] factors, int actions) {
    if (factors.length > MAX_SEARCHED) return IntStream.range(0, factors.length).toArray();
    return new EliminationOrder(factors, actions).search();
  }

  /** About how many operations it takes to sum out all the variables in the chosen order. */
  static double work(Factor[] factors, int actions) {
    if (factors.length > MAX_SEARCHED) return Double.POSITIVE_INFINITY;
    EliminationOrder estimates = new EliminationOrder(factors, actions);
    double total = 0;
    int gone = 0;
    for (int variable : estimates.search()) {
      gone |= 1 << variable;
      total += estimates.work(gone, variable);
    }
    return total;
  }

  private int[] search() {
    double[] least = new double[1 << factors.length];
    int[] last = new int[least.length];
    for (int gone = 1; gone < least.length; gone++) {
      least[gone] = Double.POSITIVE_INFINITY;
      for (int v = 0; v < factors.length; v++) {
        if (!has(gone, v)) continue;
        double total = least[gone ^ (1 << v)] + work(gone, v);
        if (total > least[gone]) continue;
        least[gone] = total;
        last[gone] = v;
      }
    }
    int[] order = new int[factors.length];
    for (int k = order.length - 1, gone = least.length - 1; k >= 0; k--) {
      order[k] = last[gone];
      gone ^= 1 << order[k];
    }
    return order;
  }

  /**
   * The level that sums out a variable has a node for each combination of what the equations so far
   * name. Each node keeps a range of every other variable's points. That range is short if the
   * combination fixes the variable's present value, and is otherwise its whole axis.
   */
  private double work(int gone, int variable) {
    Cases[] cases =
        IntStream.range(0, factors.length)
            .filter(v -> has(gone, v))
            .mapToObj(v -> factors[v].cases)
            .toArray(Cases[]::new);
    double nodes = Arrays.stream(cases).anyMatch(Cases::namesAction) ? actions : 1;
    double volume = 1;
    for (int v = 0; v < factors.length; v++) {
      String name = factors[v].axis.name();
      int size = factors[v].axis.size();
      boolean fixed = Arrays.stream(cases).anyMatch(each -> each.names(name));
      if (fixed) nodes *= size;
      if (!has(gone, v)) volume *= fixed ? Math.min(size, SCATTER * widths[v]) : size;
    }
    return nodes * (NODE_WORK + widths[variable] * volume);
  }

  private static boolean has(int set, int variable) {
    return (set >> variable & 1) != 0;
  }
}
