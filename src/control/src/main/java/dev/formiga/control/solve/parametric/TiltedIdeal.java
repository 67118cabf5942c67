package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.StateBlock;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;

/**
 * The tilted ideal c̃ that each step's law is fitted to, and the actions that are safe: those from
 * which forbidden states can be avoided for good. Safety does not depend on θ, so it is found once.
 */
final class TiltedIdeal {
  private final FiniteMdp mdp;
  private final IndependentCoupling recursion;
  private final double[][] logTilted;
  private final double[] unused;
  private final double[] terminal;
  private final BaseMeasure base;
  private boolean forbids;

  TiltedIdeal(FiniteMdp mdp) {
    this.mdp = mdp;
    logTilted = new double[mdp.actions()][mdp.states()];
    unused = new double[mdp.states()];
    recursion = new IndependentCoupling(mdp, this::keep);
    terminal = new double[mdp.states()];
    Schedule schedule = mdp.scenario().schedule();
    while (true) {
      BaseMeasure.Builder builder = new BaseMeasure.Builder(schedule.steps());
      double[] infeasible = terminal.clone();
      for (int t = schedule.steps() - 1; t >= 0; t--) builder.set(t, safeIdeal(t, infeasible));
      FiniteHorizonSolver.expectAtStart(mdp, infeasible);
      if (!(schedule.repeats() || schedule.isEndless())
          || !FiniteHorizonSolver.propagateInfeasible(terminal, infeasible)) {
        base = builder.build();
        return;
      }
    }
  }

  private void keep(StateBlock block) {
    LawSink.into(logTilted).accept(block);
  }

  /**
   * ln C_t with −∞ for each unsafe action. Moves {@code infeasible}, which is 0 or +∞, a step back.
   */
  private double[][] safeIdeal(int t, double[] infeasible) {
    boolean anyUnsafe = !isFinite(infeasible) || !isFinite(mdp.stateCost(t));
    double[][] logs = anyUnsafe ? logTilted(t, infeasible) : logUntilted(t);
    double[][] logIdeal = mdp.logIdealAction(t);
    Arrays.fill(infeasible, Double.POSITIVE_INFINITY);
    for (int u = 0; u < logs.length; u++) {
      for (int x = 0; x < infeasible.length; x++) {
        if (logs[u][x] == Double.NEGATIVE_INFINITY) {
          forbids = true;
        } else {
          logs[u][x] = logIdeal[u][x];
          infeasible[x] = 0;
        }
      }
    }
    return logs;
  }

  /** ln C − pairCost, which is −∞ just where ln c̃ is if no next state is forbidden. */
  private double[][] logUntilted(int t) {
    for (int u = 0; u < logTilted.length; u++)
      Vectors.combine(mdp.logIdealAction(t)[u], -1, recursion.pairCost(t)[u], logTilted[u]);
    return logTilted;
  }

  private static boolean isFinite(double[] values) {
    return Arrays.stream(values).allMatch(Double::isFinite);
  }

  /** ln c̃_t given V_{t+1}, as [u][x]. The next call overwrites it. */
  double[][] logTilted(int t, double[] next) {
    recursion.backup(t, next, unused, LawSink.NONE);
    return logTilted;
  }

  /** V_T: +∞ where a schedule that repeats or never ends cannot go on, and 0 elsewhere. */
  double[] terminal() {
    return terminal.clone();
  }

  /** C on the safe actions. */
  BaseMeasure base() {
    return base;
  }

  /** Whether some action is unsafe somewhere. */
  boolean forbids() {
    return forbids;
  }
}
