package dev.formiga.control.solve.finite;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Finds the actions after which an agent can still obey a scenario's {@code forbid} for the rest of
 * the schedule. Only actions to which the ideal action gives weight count.
 */
public final class AllowedActions {
  private static final double RULED_OUT = Double.POSITIVE_INFINITY;

  private final FiniteMdp mdp;

  /** Each step's cost of a pair, as [u][x], which is +∞ where the pair is forbidden. */
  private final IntFunction<double[][]> pairCosts;

  /** Receives one step's table, as [u][x], which is +∞ at the actions that are ruled out. */
  interface StepVisitor {
    void visit(int t, double[][] ruledOut);
  }

  AllowedActions(FiniteMdp mdp) {
    this(mdp, mdp.costs()::pairs);
  }

  private AllowedActions(FiniteMdp mdp, IntFunction<double[][]> pairCosts) {
    this.mdp = mdp;
    this.pairCosts = pairCosts;
  }

  /**
   * With no end, a table [u][x] that is +∞ at each action which may lead to a pair of infinite
   * cost, and 0 at the others.
   */
  public static double[][] ruledOutForEver(FiniteMdp mdp, double[][] pairCosts) {
    double[][] found = new double[mdp.actions()][];
    new AllowedActions(mdp, t -> pairCosts)
        .forEachStep((t, table) -> Arrays.setAll(found, u -> table[u]));
    return found;
  }

  /** Visits each step, from the last to the first. */
  void forEachStep(StepVisitor visitor) {
    double[][] table = new double[mdp.actions()][mdp.states()];
    double[] value = FiniteHorizonSolver.deadEnds(mdp, (next, t) -> stepBack(t, next, table));
    for (int t = mdp.scenario().schedule().steps() - 1; t >= 0; t--) {
      stepBack(t, value, table);
      visitor.visit(t, table);
    }
  }

  /** Fills step t's table, and takes the values, which are 0 or +∞, from step t + 1 back to t. */
  private void stepBack(int t, double[] value, double[][] table) {
    double[] arrival = mdp.costs().arrival(t);
    for (int x = 0; x < value.length; x++) {
      if (arrival[x] == RULED_OUT) value[x] = RULED_OUT;
    }
    mdp.kernel(t).expectation(value.clone()).into(0, value.length, table);
    double[][] pairs = pairCosts.apply(t);
    double[][] logIdeal = mdp.logIdealAction(t);
    Arrays.fill(value, RULED_OUT);
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < value.length; x++) {
        if (pairs[u][x] == RULED_OUT || logIdeal[u][x] == -RULED_OUT) table[u][x] = RULED_OUT;
        if (table[u][x] != RULED_OUT) value[x] = 0;
      }
    }
  }
}
