package dev.formiga.fleet.source;

import dev.formiga.control.filter.Input;
import dev.formiga.control.internal.numerics.NormalLoss;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The mean action that a shared plant gets from a controller's agents, and how far it may stray.
 */
final class ExpectedMeanAction {
  private final Controller controller;
  private final long agents;
  private final @Nullable FiniteSampler lawSampler;
  private final @Nullable FiniteSampler nominalSampler;
  private final double[] probabilities;

  ExpectedMeanAction(Controller controller) {
    this.controller = controller;
    agents = controller.swarm().agents();
    lawSampler = samplerOf(controller.law());
    nominalSampler =
        controller.safeAction() instanceof SafeAction.Nominal nominal
            ? samplerOf(nominal.law())
            : null;
    probabilities = new double[controller.actions().size()];
  }

  private static @Nullable FiniteSampler samplerOf(Law law) {
    return law.finite().map(FiniteLaw::sampler).orElse(null);
  }

  /** When they draw from the law at a step and a state. It is empty where that has no action. */
  Optional<Input> underLaw(int t, double[] state) {
    return under(controller.law(), lawSampler, t, state);
  }

  /** When they take the safe action. It is empty if they then keep their last action. */
  Optional<Input> underSafeAction(int t, double[] state) {
    if (controller.safeAction() instanceof SafeAction.Fixed fixed)
      return Optional.of(Input.known(fixed.point()));
    return controller.safeAction() instanceof SafeAction.Nominal nominal
        ? under(nominal.law(), nominalSampler, t, state)
        : Optional.empty();
  }

  /** When they draw each action with the given probability. */
  Optional<Input> underProbabilities(double[] given) {
    return Optional.of(Input.drawn(controller.actions(), given, agents));
  }

  /** The probability that every agent draws the fixed safe action from the law, or 0 for none. */
  double probabilityOfAllSafe(int t, double[] state) {
    if (lawSampler == null || !(controller.safeAction() instanceof SafeAction.Fixed fixed))
      return 0;
    if (underLaw(t, state).isEmpty()) return 1;
    return Math.pow(probabilities[controller.actions().nearest(fixed.point())], (double) agents);
  }

  private Optional<Input> under(Law law, @Nullable FiniteSampler sampler, int t, double[] state) {
    int step = Math.min(t, law.steps() - 1);
    if (sampler != null) {
      return sampler.probabilities(step, state, probabilities)
          ? underProbabilities(probabilities)
          : Optional.empty();
    }
    double[] mean = new double[law.actions().dimension()];
    GaussianLaw normal = (GaussianLaw) law;
    GaussianLaw.GaussianSampler draws = normal.sampler();
    if (!draws.mean(step, state, mean)) return Optional.empty();
    double[] std = new double[mean.length];
    for (int v = 0; v < mean.length; v++) {
      double variance = draws.scale(v) * draws.scale(v) * normal.covariance(step, v, v);
      Axis limits = law.actions().axis(v);
      if (limits != null)
        mean[v] =
            limits.isPeriodic()
                ? limits.wrap(mean[v])
                : clampedMean(mean[v], Math.sqrt(variance), limits);
      std[v] = Math.sqrt(variance / (double) agents);
    }
    return Optional.of(Input.around(mean, std));
  }

  /** Each agent clamps its own draw, so near a limit the fleet's mean falls short of the law's. */
  private static double clampedMean(double mean, double std, Axis limits) {
    double clamped = Math.max(limits.min(), Math.min(limits.max(), mean));
    if (std == 0) return clamped;
    return clamped
        + std * NormalLoss.at(Math.abs(mean - limits.min()) / std)
        - std * NormalLoss.at(Math.abs(mean - limits.max()) / std);
  }
}
