package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.TableLaw;
import java.util.function.ObjIntConsumer;

/** A finite horizon: from V_T back to cost = E[V_0(x_0)]. V_T is 0 unless the last step is held. */
public final class FiniteHorizonSolver implements Solver {

  private final Coupling coupling;
  private final FiniteMdp mdp;

  /** Makes a solver that runs the recursion over a coupling's steps. */
  public FiniteHorizonSolver(Coupling coupling) {
    this.coupling = coupling;
    mdp = coupling.mdp();
  }

  /**
   * A schedule that repeats must not end where it cannot start again. Such states get V_T = ∞, and
   * the design runs again until there are no new ones.
   */
  @Override
  public Solution solve(Progress progress) {
    if (mdp.scenario().schedule().holds()) return solveAndHold(progress);
    double[] terminal = new double[mdp.states()];
    while (true) {
      double[] value = terminal.clone();
      TableLaw law = recurse(value, progress);
      double cost = expectAtStart(mdp, value);
      if (!mdp.scenario().schedule().repeats() || !propagateInfeasible(terminal, value))
        return new Solution(law, cost);
    }
  }

  /** The held step has the least cost in the long run, and the steps before it lead into it. */
  private Solution solveAndHold(Progress progress) {
    RelativeValueIteration held = new RelativeValueIteration(coupling);
    held.converge(progress);
    double[] value = held.costToGo();
    TableLaw law = recurse(value, progress);
    expectAtStart(mdp, value); // This refuses a start from which no law is safe.
    PolicyEvaluation horizon = PolicyEvaluation.toHorizon(coupling, law);
    return new Solution(law, horizon.cost())
        .with(Solution.HELD_COST, Vectors.expectation(horizon.marginal(), held.rates()));
  }

  /** Takes V from after the last step back to step 0, and returns the law. */
  private TableLaw recurse(double[] value, Progress progress) {
    int steps = mdp.steps();
    TableBuilder table = new TableBuilder(mdp.plant().states(), mdp.plant().actions(), steps);
    for (int t = steps - 1; t >= 0; t--) {
      coupling.backup(t, value, value, table);
      table.finish(t);
      progress.report(steps - t, steps);
    }
    return table.build();
  }

  /**
   * A V_T that is +∞ at the states from which the steps that run for ever cannot go on, and 0 at
   * the others.
   *
   * @param backup takes values one step back in place, to the step that it is given
   */
  public static double[] deadEnds(FiniteMdp mdp, ObjIntConsumer<double[]> backup) {
    Schedule schedule = mdp.scenario().schedule();
    double[] terminal = new double[mdp.states()];
    for (boolean grew = !schedule.ends(); grew; ) {
      double[] value = terminal.clone();
      for (int k = 1; k <= schedule.loopSteps(); k++) backup.accept(value, schedule.steps() - k);
      grew = propagateInfeasible(terminal, value);
    }
    return terminal;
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
