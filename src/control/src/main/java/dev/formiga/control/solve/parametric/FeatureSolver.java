package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.OptionalDouble;

/** Designs an exponential or Gaussian law on a finite plant. */
final class FeatureSolver implements Solver {
  private final FiniteMdp mdp;
  private final ParametricPolicy policy;
  private final TiltedIdeal tiltedIdeal;
  private final int maxPasses;
  private OptionalDouble freeCost = OptionalDouble.empty();

  FeatureSolver(FiniteMdp mdp, Family.Featured family, int maxPasses) {
    Scenario scenario = mdp.scenario();
    if (scenario.isAveraged()) {
      throw scenario.unsupported(
          "controller",
          "a family of features on a shared plant",
          "Use bounds or a mixture, or remove controller");
    }
    boolean gaussian = family instanceof Family.Gaussian;
    this.mdp = mdp;
    this.maxPasses = maxPasses;
    policy =
        gaussian
            ? new GaussianPolicy(scenario, family.features())
            : new ExponentialPolicy(scenario, family.features());
    tiltedIdeal = new TiltedIdeal(mdp);
    if (gaussian && tiltedIdeal.forbids()) {
      throw scenario.unsupported(
          "controller",
          "the gaussian family where a state or an action is forbidden",
          "A normal can draw any action: use the exponential family, or a cost in place of forbid");
    }
  }

  @Override
  public Solution solve(Progress progress) {
    Scenario scenario = mdp.scenario();
    Pass pass =
        scenario.schedule().isEndless()
            ? new EndlessPass(mdp, policy, tiltedIdeal)
            : new FinitePass(mdp, policy, tiltedIdeal);
    Solution solution =
        new AcceleratedDescent(scenario, policy, pass, maxPasses, progress).run(tiltedIdeal.base());
    freeCost = OptionalDouble.of(pass.freeCost());
    return solution;
  }

  @Override
  public OptionalDouble freeCost() {
    return freeCost;
  }
}
