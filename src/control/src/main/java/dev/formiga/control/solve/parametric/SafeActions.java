package dev.formiga.control.solve.parametric;

import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;
import java.util.function.BiFunction;

/**
 * The actions from which forbidden states can be avoided for good. They do not depend on θ, so they
 * are found once.
 */
final class SafeActions {
  private final FiniteMdp mdp;
  private final BiFunction<Integer, double[], double[][]> unsafeActions;
  private final double[] terminal;
  private final BaseMeasure base;
  private boolean leavesAnyOut;

  /**
   * Finds them. It refuses the Gaussian family if any action is unsafe.
   *
   * @param unsafeActions see {@link TiltedIdeal.Source#unsafeActions}
   */
  SafeActions(FiniteMdp mdp, BiFunction<Integer, double[], double[][]> unsafeActions) {
    this.mdp = mdp;
    this.unsafeActions = unsafeActions;
    terminal = FiniteHorizonSolver.deadEnds(mdp, (infeasible, t) -> safeIdeal(t, infeasible));
    BaseMeasure.Builder builder = new BaseMeasure.Builder(mdp.steps());
    double[] infeasible = terminal.clone();
    for (int t = mdp.steps() - 1; t >= 0; t--) builder.set(t, safeIdeal(t, infeasible));
    FiniteHorizonSolver.expectAtStart(mdp, infeasible); // This refuses a start with no safe action.
    base = builder.build();
    if (leavesAnyOut && mdp.scenario().family() instanceof Family.Gaussian) {
      throw mdp.scenario()
          .unsupported(
              "controller",
              "the gaussian family where a state or an action is forbidden",
              "A normal can draw any action: use the exponential family, or a cost in place of forbid");
    }
  }

  /**
   * ln C_t with −∞ for each unsafe action. Moves {@code infeasible}, which is 0 or +∞, a step back.
   */
  private double[][] safeIdeal(int t, double[] infeasible) {
    double[][] logs = unsafeActions.apply(t, infeasible);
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
}
