package dev.formiga.fleet.estimate;

import dev.formiga.control.filter.Input;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Sampler;
import java.util.Arrays;
import java.util.Optional;

/** The mean action of agents that all draw from a law at one state, and how far it may stray. */
final class ExpectedMeanAction {
  private final Law law;
  private final Sampler sampler;
  private final long agents;
  private final double[] chances;
  private final double[] mean;
  private final double[] std;

  ExpectedMeanAction(Law law, long agents) {
    this.law = law;
    this.sampler = law.sampler();
    this.agents = agents;
    chances = new double[law.actions().size()];
    mean = new double[law.actions().dimension()];
    std = new double[mean.length];
  }

  /** Nothing, where the law has no action. */
  Optional<Input> at(int t, double[] state) {
    int step = Math.min(t, law.steps() - 1);
    if (sampler instanceof FiniteSampler finite) {
      return finite.probabilities(step, state, chances)
          ? Optional.of(Input.drawn(law.actions(), chances, agents))
          : Optional.empty();
    }
    if (!((GaussianLaw.GaussianSampler) sampler).mean(step, state, mean)) return Optional.empty();
    GaussianLaw normal = (GaussianLaw) law;
    Arrays.setAll(std, v -> Math.sqrt(normal.covariance(step, v, v) / (double) agents));
    Arrays.setAll(mean, v -> normal.clamp(v, mean[v]));
    return Optional.of(Input.around(mean, std));
  }

  /** The chance that every agent draws this action, at the state last given to {@link #at}. */
  double chanceOfAll(double[] action) {
    return sampler instanceof FiniteSampler
        ? Math.pow(chances[law.actions().nearest(action)], (double) agents)
        : 0;
  }
}
