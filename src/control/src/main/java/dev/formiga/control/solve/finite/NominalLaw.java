package dev.formiga.control.solve.finite;

import dev.formiga.runtime.SafeAction;

/** {@code safe_action: nominal}: the ideal C as a law that an agent can sample by itself. */
public final class NominalLaw {
  private NominalLaw() {}

  public static SafeAction of(FiniteMdp problem) {
    int steps = problem.ideals().action().uses("t") ? problem.scenario().schedule().steps() : 1;
    int rows = problem.idealActionSeesState() ? problem.states() : 1;
    TableBuilder table =
        new TableBuilder(problem.plant().states(), problem.plant().actions(), rows, steps);
    double[][] law = new double[problem.actions()][rows];
    for (int t = 0; t < steps; t++) {
      double[][] logs = problem.logIdealAction(t);
      for (int u = 0; u < law.length; u++) {
        for (int x = 0; x < rows; x++) law[u][x] = Math.exp(logs[u][x]);
      }
      table.add(t, law);
    }
    return new SafeAction.Nominal(table.build());
  }
}
