package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;

/** Each agent is its own copy of the plant. */
public final class IndependentCoupling implements Coupling {
  private final FiniteMdp mdp;
  private final Projection projection;
  private final BellmanBackup backup;
  private final PerStep<double[][]> base;

  /** The recursion for laws in the projection's family. */
  public IndependentCoupling(FiniteMdp mdp, Projection projection) {
    this.mdp = mdp;
    this.projection = projection;
    this.backup = new BellmanBackup(mdp.states(), mdp.scenario().effort(), projection);
    this.base =
        new PerStep<>(
            mdp.pairsChangeWithTime() || mdp.ideals().action().uses("t"), this::buildBase);
  }

  /** The part of ln c̃ that does not depend on V: ln C − pairCost/w. */
  private double[][] buildBase(int t) {
    double[][] logIdeal = mdp.logIdealAction(t);
    double[][] pairCost = mdp.pairCost(t);
    double effort = mdp.scenario().effort();
    double[][] table = new double[mdp.actions()][mdp.states()];
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++)
        table[u][x] = logIdeal[u][x] - pairCost[u][x] / effort;
    }
    return table;
  }

  @Override
  public FiniteMdp mdp() {
    return mdp;
  }

  @Override
  public void backup(int t, double[] next, double[] value, LawSink sink) {
    backup.run(mdp.kernel(t), base.at(t), mdp.stateCost(t), next, value, sink);
  }

  @Override
  public double choose(int state, double[] q, double[] logIdeal, double[] law) {
    double effort = mdp.scenario().effort();
    double[] logTilted = new double[law.length];
    for (int u = 0; u < law.length; u++) logTilted[u] = logIdeal[u] - q[u] / effort;
    return effort * projection.project(state, logTilted, law);
  }

  @Override
  public void lowerInPlace(int t, double[] value, double[] rate) {
    backup.lowerInPlace(mdp.kernel(t), base.at(t), mdp.stateCost(t), value, rate);
  }

  @Override
  public Kernel kernel(int t) {
    return mdp.kernel(t);
  }

  @Override
  public double[][] pairCost(int t) {
    return mdp.pairCost(t);
  }

  @Override
  public double[][] meanActionDistribution(double[][] law) {
    return law;
  }
}
