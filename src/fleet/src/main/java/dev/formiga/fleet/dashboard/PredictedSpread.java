package dev.formiga.fleet.dashboard;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FiniteLaw;
import java.util.stream.IntStream;

/**
 * Where the design's model expects agents to be at a step, if they began as it supposes and have
 * followed the law since. Each call does a bounded amount of work, so it may take several to catch
 * up with a long run.
 */
final class PredictedSpread {
  /** The pairs of a state and an action that one call may move. */
  private static final int WORK = 1 << 21;

  /** A distribution that one cycle of the law changes by less than this has settled. */
  private static final double SETTLED = 1e-9;

  private final FiniteMdp mdp;
  private final FiniteLaw law;
  private final Schedule schedule;
  private final double[][] mass;
  private double[] marginal;
  private long step;
  private double[][] table = new double[0][];
  private int tableStep = -1;

  /** The distribution at the start of the latest cycle of the steps that run for ever. */
  private double[] cycleStart = new double[0];

  /** Begins at the plan's first step. The schedule must count steps from there. */
  PredictedSpread(Scenario model, FiniteLaw law, Schedule schedule) {
    this.mdp = new FiniteMdp(model);
    this.law = law;
    this.schedule = schedule;
    mass = new double[mdp.actions()][mdp.states()];
    marginal = mdp.initial();
  }

  /** The step that {@link #marginal} is for. */
  long step() {
    return step;
  }

  /** The share of the agents in each state. Do not change it. */
  double[] marginal() {
    return marginal;
  }

  /** Moves towards a step. An earlier step than the present one is that of a new run. */
  void moveTowards(long wanted) {
    if (wanted < step) {
      step = 0;
      marginal = mdp.initial();
      cycleStart = new double[0];
    }
    long allowed = Math.max(1, WORK / ((long) mdp.states() * mdp.actions()));
    for (; allowed > 0 && step < wanted && schedule.lawStep(step) >= 0; allowed--) {
      advance();
      skipSettledCycles(wanted);
    }
  }

  private void advance() {
    int lawStep = schedule.lawStep(step);
    if (tableStep < 0 || law.blockOf(lawStep) != law.blockOf(tableStep)) table = law.table(lawStep);
    tableStep = lawStep;
    double[] next = new double[marginal.length];
    mdp.kernel(schedule.move(step++)).advance(table, marginal, mass, next);
    marginal = next;
  }

  private void skipSettledCycles(long wanted) {
    int cycle = schedule.loopSteps();
    if (cycle == 0 || step < schedule.steps() || step % cycle != 0) return;
    double[] before = cycleStart;
    cycleStart = marginal;
    if (before.length > 0
        && IntStream.range(0, before.length)
                .mapToDouble(x -> Math.abs(marginal[x] - before[x]))
                .sum()
            < SETTLED) step += (wanted - step) / cycle * cycle;
  }
}
