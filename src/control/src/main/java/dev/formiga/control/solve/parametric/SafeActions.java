package dev.formiga.control.solve.parametric;

import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;

/**
 * The actions from which forbidden states can be avoided for good. They do not depend on θ, so they
 * are found once.
 */
final class SafeActions {
  private final FiniteMdp mdp;
  private final TiltedIdeal.Source tiltedIdeals;
  private final double[] terminal;
  private final BaseMeasure base;
  private boolean leavesAnyOut;

  SafeActions(FiniteMdp mdp, TiltedIdeal.Source tiltedIdeals) {
    this.mdp = mdp;
    this.tiltedIdeals = tiltedIdeals;
    terminal = FiniteHorizonSolver.deadEnds(mdp, (infeasible, t) -> safeIdeal(t, infeasible));
    BaseMeasure.Builder builder = new BaseMeasure.Builder(mdp.steps());
    double[] infeasible = terminal.clone();
    for (int t = mdp.steps() - 1; t >= 0; t--) builder.set(t, safeIdeal(t, infeasible));
    FiniteHorizonSolver.expectAtStart(mdp, infeasible); // This refuses a start with no safe action.
    base = builder.build();
  }

  /**
   * ln C_t with −∞ for each unsafe action. Moves {@code infeasible}, which is 0 or +∞, a step back.
   */
  private double[][] safeIdeal(int t, double[] infeasible) {
    double[][] logs = tiltedIdeals.unsafeActions(t, infeasible);
    double[][] logIdeal = mdp.logIdealAction(t);
    Arrays.fill(infeasible, Double.POSITIVE_INFINITY);
    for (int u = 0; u < logs.length; u++) {
      for (int x = 0; x < infeasible.length; x++) {
        if (logs[u][x] == Double.NEGATIVE_INFINITY) {
          leavesAnyOut = true;
        } else {
          logs[u][x] = logIdeal[u][x];
          infeasible[x] = 0;
        }
      }
    }
    return logs;
  }

  /** V_T: +∞ where a schedule that runs for ever cannot go on, and 0 elsewhere. */
  double[] terminal() {
    return terminal.clone();
  }

  /** C on the safe actions. */
  BaseMeasure base() {
    return base;
  }

  /** Whether some action is unsafe somewhere. */
  boolean leavesAnyOut() {
    return leavesAnyOut;
  }
}
