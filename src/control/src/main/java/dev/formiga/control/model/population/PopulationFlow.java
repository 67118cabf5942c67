package dev.formiga.control.model.population;

/** A law over the whole horizon, and the marginals that it leads to. It serves one thread. */
public final class PopulationFlow {
  /** c_t(u|x), as [t][u][x]. */
  public final double[][][] law;

  /** μ_t, for t from 0 to T. */
  public final double[][] marginals;

  private final HorizonModel model;
  private final double[][] mass;

  /** Starts with a law of zeros. */
  public PopulationFlow(HorizonModel model) {
    this.model = model;
    law = new double[model.steps][model.actions][model.states];
    marginals = new double[model.steps + 1][model.states];
    marginals[0] = model.initial;
    mass = new double[model.actions][model.states];
  }

  /** Sets the marginals from the law. */
  public void computeMarginals() {
    for (int t = 0; t < model.steps; t++) advance(t, marginals[t], marginals[t + 1]);
  }

  /** Moves a measure over the states on from step t, under the law. */
  public void advance(int t, double[] now, double[] next) {
    model.kernels[t].advance(law[t], now, mass, next);
  }
}
