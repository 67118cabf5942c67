package dev.formiga.fleet.source;

import dev.formiga.control.filter.Input;
import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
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
    double[] mean = new double[law.actions().dimension()];
    if (!((GaussianLaw) law).sampler().mean(step, state, mean)) return Optional.empty();
    double[] std = law.variances(step).orElseThrow();
    for (int v = 0; v < mean.length; v++) {
      Axis limits = law.actions().axis(v);
      if (limits != null) mean[v] = clampedMean(mean[v], Math.sqrt(std[v]), limits);
      std[v] = Math.sqrt(std[v] / (double) agents);
    }
    return Optional.of(Input.around(mean, std));
  }

  /** Each agent clamps its own draw, so near a limit the fleet's mean falls short of the law's. */
  private static double clampedMean(double mean, double std, Axis limits) {
    double clamped = Math.max(limits.min(), Math.min(limits.max(), mean));
    return clamped
        + std * NormalLoss.at(Math.abs(mean - limits.min()) / std)
        - std * NormalLoss.at(Math.abs(mean - limits.max()) / std);
  }

  /** The probability that every agent draws this action, at the state last given to {@link #at}. */
  double probabilityOfAll(double[] action) {
    return finite != null
        ? Math.pow(probabilities[law.actions().nearest(action)], (double) agents)
        : 0;
  }
}
