package dev.formiga.control.solve.finite;

import dev.formiga.runtime.SafeAction;

/** {@code safe_action: nominal}: the ideal C as a law that an agent can sample by itself. */
public final class NominalLaw {
  private NominalLaw() {}

  public static SafeAction of(FiniteMdp mdp) {
    int steps = mdp.ideals().action().uses("t") ? mdp.scenario().schedule().steps() : 1;
    int rows = mdp.idealActionSeesState() ? mdp.states() : 1;
    TableBuilder table = new TableBuilder(mdp.plant().states(), mdp.plant().actions(), rows, steps);
    double[][] law = new double[mdp.actions()][rows];
    for (int t = 0; t < steps; t++) {
      double[][] logs = mdp.logIdealAction(t);
      for (int u = 0; u < law.length; u++) {
        for (int x = 0; x < rows; x++) law[u][x] = Math.exp(logs[u][x]);
      }
      table.add(t, law);
    }
    return new SafeAction.Nominal(table.build());
  }
}
