package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;

/** Each agent is its own copy of the plant. */
public final class IndependentCoupling implements Coupling {
  private final FiniteMdp problem;
  private final BellmanBackup sweep;
  private final PerStep<double[][]> base;

  /** The recursion for laws in the projection's family. */
  public IndependentCoupling(FiniteMdp problem, Projection projection) {
    this.problem = problem;
    this.sweep = new BellmanBackup(problem.states(), problem.scenario().effort(), projection);
    this.base =
        new PerStep<>(
            problem.pairsChangeWithTime() || problem.ideals().action().uses("t"), this::buildBase);
  }

  /** The part of ln c̃ that does not depend on V: ln C − pairCost/w. */
  private double[][] buildBase(int t) {
    double[][] logIdeal = problem.logIdealAction(t);
    double[][] pairCost = problem.pairCost(t);
    double effort = problem.scenario().effort();
    double[][] table = new double[problem.actions()][problem.states()];
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++)
        table[u][x] = logIdeal[u][x] - pairCost[u][x] / effort;
    }
    return table;
  }

  @Override
  public FiniteMdp problem() {
    return problem;
  }

  @Override
  public void backup(int t, double[] next, double[] value, LawSink sink) {
    sweep.run(problem.kernel(t), base.at(t), problem.stateCost(t), next, value, sink);
  }

  @Override
  public Kernel kernel(int t) {
    return problem.kernel(t);
  }

  @Override
  public double[][] pairCost(int t) {
    return problem.pairCost(t);
  }

  @Override
  public double[][] meanActionDistribution(double[][] law) {
    return law;
  }
}
