package dev.formiga.control.synthesis;

import dev.formiga.control.compute.Progress;

/** An infinite horizon: one stationary law, and its cost for each step. */
public final class Endless implements Solver {
  private final Coupling coupling;

  /** The design over a coupling that does not change with time. */
  public Endless(Coupling coupling) {
    this.coupling = coupling;
  }

  @Override
  public Solution solve(Progress progress) {
    Problem problem = coupling.problem();
    RelativeValues values = new RelativeValues(coupling);
    values.converge(progress);
    TableBuilder table = new TableBuilder(problem.plant().states(), problem.plant().actions(), 1);
    table.add(0, values.law());
    return new Solution(table.build(), Backward.expectAtStart(problem, values.rates()))
        .with("residual", values.residual())
        .with("iterations", values.sweeps());
  }
}
