package dev.formiga.fleet.source;

import dev.formiga.control.filter.Input;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mean action of agents that all draw from a law at one state, and how far it may stray. */
final class ExpectedMeanAction {
  private final Law law;
  private final @Nullable FiniteSampler finite;
  private final long agents;
  private final double[] probabilities;

  ExpectedMeanAction(Law law, long agents) {
    this.law = law;
    this.finite = law.finite().map(FiniteLaw::sampler).orElse(null);
    this.agents = agents;
    probabilities = new double[law.actions().size()];
  }

  /** The mean action at a step and a state. It is empty where the law has no action. */
  Optional<Input> at(int t, double[] state) {
    int step = Math.min(t, law.steps() - 1);
    if (finite != null) {
      return finite.probabilities(step, state, probabilities)
          ? Optional.of(Input.drawn(law.actions(), probabilities, agents))
          : Optional.empty();
    }
    double[] mean = law.meanAction(step, state);
    if (mean == null) return Optional.empty();
    double[] std = law.variances(step).orElseThrow();
    Arrays.setAll(std, v -> Math.sqrt(std[v] / (double) agents));
    return Optional.of(Input.around(mean, std));
  }

  /** The probability that every agent draws this action, at the state last given to {@link #at}. */
  double probabilityOfAll(double[] action) {
    return finite != null
        ? Math.pow(probabilities[law.actions().nearest(action)], (double) agents)
        : 0;
  }
}
