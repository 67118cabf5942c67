package dev.formiga.simulator.run;

/**
 * What each agent of a block gave the law for its last draw. Under faults that need not be the
 * present step or the true state.
 */
public final class LawInputs {
  public final long[] steps;
  public final double[] zetas;

  /** The states as the agents sensed them, as [agent][variable]. */
  public final double[][] states;

  LawInputs(int agents, int variables) {
    steps = new long[agents];
    zetas = new double[agents];
    states = new double[agents][variables];
  }

  /** Records one agent's draw. */
  public void set(int agent, long step, double zeta, double[] state) {
    steps[agent] = step;
    zetas[agent] = zeta;
    System.arraycopy(state, 0, states[agent], 0, state.length);
  }
}
