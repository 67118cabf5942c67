package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.runtime.Schedule;

/** A finite horizon: from V_T = 0 back to cost = E[V_0(x_0)]. */
public final class FiniteHorizonSolver implements Solver {
  private final Coupling coupling;

  /** Makes a solver that runs the recursion over a coupling's steps. */
  public FiniteHorizonSolver(Coupling coupling) {
    this.coupling = coupling;
  }

  /**
   * A schedule that repeats must not end where it cannot start again. Such states get V_T = ∞, and
   * the design runs again until there are no new ones.
   */
  @Override
  public Solution solve(Progress progress) {
    FiniteMdp mdp = coupling.mdp();
    Schedule schedule = mdp.scenario().schedule();
    double[] terminal = new double[mdp.states()];
    while (true) {
      TableBuilder table =
          new TableBuilder(mdp.plant().states(), mdp.plant().actions(), schedule.horizon());
      double[] value = terminal.clone();
      for (int t = schedule.horizon() - 1; t >= 0; t--) {
        coupling.backup(t, value, value, table);
        table.finish(t);
        progress.report(schedule.horizon() - t, schedule.horizon());
      }
      double cost = expectAtStart(mdp, value);
      if (!schedule.repeats() || !propagateInfeasible(terminal, value))
        return new Solution(table.build(), cost);
    }
  }

  /** Gives V_T = ∞ to each state where V_0 is, and returns whether any of them is new. */
  public static boolean propagateInfeasible(double[] terminal, double[] first) {
    boolean more = false;
    for (int x = 0; x < terminal.length; x++) {
      if (!Double.isInfinite(first[x]) || Double.isInfinite(terminal[x])) continue;
      terminal[x] = first[x];
      more = true;
    }
    return more;
  }

  /** E[V(x_0)]. A start from which the forbidden states cannot be avoided is refused by name. */
  public static double expectAtStart(FiniteMdp mdp, double[] value) {
    double[] initial = mdp.initial();
    double sum = 0;
    int worst = -1;
    for (int x = 0; x < value.length; x++) {
      if (initial[x] == 0) continue;
      sum += initial[x] * value[x];
      if (!Double.isFinite(value[x]) && (worst < 0 || initial[x] > initial[worst])) worst = x;
    }
    if (worst < 0) return sum;
    var root = mdp.scenario().location();
    throw root.near("initial")
        .error(
            "no controller exists: from the initial state "
                + Names.quote(mdp.plant().states().name(worst))
                + ", every allowed law may reach a forbidden state",
            "Give that state no weight in initial, or forbid less");
  }
}
