package dev.formiga.control.check;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.CostTables;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.SafeAction;
import java.util.Optional;

/** Finds a fixed {@code safe_action} that can break the scenario's own {@code forbid}. */
final class ForbiddenSafeAction {
  private ForbiddenSafeAction() {}

  /** The warning, which names a state in which the action is forbidden or leads to what is. */
  static Optional<String> in(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    if (scenario.costs().forbidden().isEmpty()
        || !(scenario.safeAction().orElse(null) instanceof SafeAction.Fixed fixed))
      return Optional.empty();
    double[] point = fixed.action().stream().mapToDouble(Double::doubleValue).toArray();
    int u = mdp.plant().actions().nearest(point);
    boolean varies = scenario.costs().forbidden().stream().anyMatch(Quantity::changesWithTime);
    for (int t = 0; t < (varies ? scenario.schedule().steps() : 1); t++) {
      Optional<String> breach = breach(mdp, t, u);
      if (breach.isEmpty()) continue;
      return Optional.of(
          scenario.location().near("safe_action").place()
              + ": safe_action "
              + breach.get()
              + (varies ? " at t=" + t : "")
              + ", so an agent that gets no frame may break forbid. Use safe_action: nominal, which keeps to it, or rehearse an outage.");
    }
    return Optional.empty();
  }

  private static Optional<String> breach(FiniteMdp mdp, int t, int u) {
    CostTables costs = mdp.costs();
    double[] before = costs.arrival(Math.max(0, t - 1));
    double[][] pairs = costs.pairs(t);
    double[][] expected = new double[mdp.actions()][mdp.states()];
    if (!mdp.scenario().costs().forbiddenStates().isEmpty())
      mdp.kernel(t).expectation(costs.arrival(t)).into(0, mdp.states(), expected);
    for (int x = 0; x < before.length; x++) {
      boolean avoidable = false;
      for (int other = 0; other < pairs.length; other++)
        avoidable |= Double.isFinite(pairs[other][x] + expected[other][x]);
      if (Double.isInfinite(before[x]) || !avoidable) continue;
      if (Double.isInfinite(pairs[u][x])) return Optional.of("is forbidden in " + state(mdp, x));
      if (Double.isInfinite(expected[u][x]))
        return Optional.of("can lead from " + state(mdp, x) + " to a forbidden one");
    }
    return Optional.empty();
  }

  private static String state(FiniteMdp mdp, int x) {
    return "the state " + Names.quote(mdp.plant().states().name(x));
  }
}
