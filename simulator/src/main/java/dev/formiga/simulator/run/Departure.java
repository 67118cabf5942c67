package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.runtime.expr.Expression;

/** Decides which agents of one class leave a run at a step. It serves one thread. */
public final class Departure {
  private final Expression condition;
  private final double share;
  private final Noise noise;
  private final double[] slots;

  /** The condition is bound to the state's variables and then t. */
  public Departure(RunContext run, int t, Expression condition, double share, Noise noise) {
    this.condition = condition;
    this.share = share;
    this.noise = noise;
    slots = new double[run.context().plant.states.dimension() + 1];
    slots[slots.length - 1] = run.context().timeline.tick(t);
  }

  /** Draws whether an agent in this state leaves. */
  public boolean takes(double[] state) {
    return concerns(state) && noise.nextDouble() < share;
  }

  /** Draws how many of the agents in this state leave. */
  public int takes(double[] state, int agents) {
    if (!concerns(state)) return 0;
    int[] counts = new int[2];
    CountSampler.multinomial(agents, new double[] {share, 1 - share}, 2, noise, counts);
    return counts[0];
  }

  private boolean concerns(double[] state) {
    System.arraycopy(state, 0, slots, 0, state.length);
    return Math.abs(condition.evaluate(slots)) > 0;
  }
}
