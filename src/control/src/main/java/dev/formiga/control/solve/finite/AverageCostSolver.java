package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;

/** An infinite horizon: one stationary law, and its cost for each step. */
public final class AverageCostSolver implements Solver {
  private final Coupling coupling;

  /** The design over a coupling that does not change with time. */
  public AverageCostSolver(Coupling coupling) {
    this.coupling = coupling;
  }

  @Override
  public Solution solve(Progress progress) {
    FiniteMdp mdp = coupling.mdp();
    RelativeValueIteration values = new RelativeValueIteration(coupling);
    values.converge(progress);
    TableBuilder table = new TableBuilder(mdp.plant().states(), mdp.plant().actions(), 1);
    table.add(0, values.law());
    return new Solution(table.build(), FiniteHorizonSolver.expectAtStart(mdp, values.rates()))
        .with("residual", values.residual())
        .with("iterations", values.sweeps());
  }
}
