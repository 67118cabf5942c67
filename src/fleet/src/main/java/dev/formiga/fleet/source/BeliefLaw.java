package dev.formiga.fleet.source;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.RelativeValueIteration;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * The law for a belief b: the design's own choice, made for q̄(m) = Σ b(x)·q_t(x,m). A controller
 * file holds no q, so the design's values are computed again. Threads may share one.
 */
final class BeliefLaw {
  /** A state less likely than this is left out, and cannot forbid an action. */
  private static final double NEGLIGIBLE = 1e-9;

  private final FiniteMdp mdp;
  private final Coupling coupling;

  /** For each step t, the cost of arriving at each state plus V_{t+1}. */
  private final double[][] costToGo;

  /**
   * The law, if the scenario gives this controller and each state's law is chosen apart from the
   * others.
   */
  static Optional<BeliefLaw> of(Scenario scenario, Controller controller) {
    boolean separate =
        !(scenario.family() instanceof Family.Featured) && scenario.objective().isEmpty();
    boolean own = separate && scenario.hasHorizon() && gives(scenario, controller);
    return own ? Optional.of(new BeliefLaw(new FiniteMdp(scenario), controller)) : Optional.empty();
  }

  /**
   * Where the fingerprint does not show that the scenario gives the controller, the law is designed
   * again and compared.
   */
  private static boolean gives(Scenario scenario, Controller controller) {
    if (StoredModel.matches(controller, scenario)) return true;
    Controller designed = Synthesizer.synthesize(scenario).controller();
    return designed.withOrigin(null).digest().equals(controller.withOrigin(null).digest());
  }

  private BeliefLaw(FiniteMdp mdp, Controller controller) {
    this.mdp = mdp;
    coupling = Synthesizer.coupling(mdp);
    int steps = controller.schedule().steps();
    Memory.require("`sending the law`", 8.0 * steps * mdp.states(), "acting on a belief");
    costToGo = new double[steps][mdp.states()];
    double[] value = lastValues(controller);
    for (int t = steps - 1; t >= 0; t--) {
      double[] arrival = mdp.stateCost(t);
      Arrays.setAll(costToGo[t], x -> arrival[x] + value[x]);
      if (t > 0) coupling.backup(t, value, value, LawSink.NONE);
    }
  }

  /** V_T. A schedule that repeats must not end where its first step has no action. */
  private double[] lastValues(Controller controller) {
    if (controller.schedule().isEndless() || controller.schedule().holds()) {
      RelativeValueIteration values = new RelativeValueIteration(coupling);
      values.converge(Progress.NONE);
      return controller.schedule().holds() ? values.costToGo() : values.values();
    }
    double[] value = new double[mdp.states()];
    Decider decider = new Decider(controller);
    double[] law = new double[mdp.actions()];
    for (int x = 0; controller.schedule().repeats() && x < value.length; x++) {
      if (!decider.probabilities(0, controller.states().point(x), 0, law))
        value[x] = Double.POSITIVE_INFINITY;
    }
    return value;
  }

  /**
   * Writes the law. Returns false if no law avoids the forbidden states from all the likely ones.
   */
  boolean choose(int t, GridBelief belief, double[] law) {
    Kernel.Expectation expectation = coupling.kernel(t).expectation(costToGo[t]);
    double[][] pairCost = coupling.pairCost(t);
    double[][] logIdeals = mdp.logStatedIdealAction(t);
    double[][] expected = new double[pairCost.length][1];
    double[] q = new double[pairCost.length];
    double[] logIdeal = new double[law.length];
    for (Map.Entry<Integer, Double> state : belief.probabilities.entrySet()) {
      int x = state.getKey();
      double probability = state.getValue();
      if (probability < NEGLIGIBLE) continue;
      expectation.into(x, 1, expected);
      for (int m = 0; m < q.length; m++) q[m] += probability * (pairCost[m][x] + expected[m][0]);
      for (int u = 0; u < law.length; u++) logIdeal[u] += probability * logIdeals[u][x];
    }
    int likeliest = belief.likeliest();
    // Only the likeliest cell's walls count, or a robot that is unsure of its cell could not move.
    mdp.plant().blockedMoves().removeFromIdeal(likeliest, logIdeal);
    return Double.isFinite(coupling.choose(likeliest, q, logIdeal, law));
  }
}
