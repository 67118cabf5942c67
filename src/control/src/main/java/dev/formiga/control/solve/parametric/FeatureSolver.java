package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import java.util.OptionalDouble;

/** Designs an exponential or Gaussian law on a finite plant. */
final class FeatureSolver implements Solver {
  private final Coupling coupling;
  private final ParametricPolicy policy;
  private final TiltedIdeal.Source tiltedIdeals;
  private final SafeActions safe;
  private final int maxPasses;
  private OptionalDouble freeCost = OptionalDouble.empty();

  FeatureSolver(FiniteMdp mdp, Family.Featured family, int maxPasses) {
    Scenario scenario = mdp.scenario();

    boolean gaussian = family instanceof Family.Gaussian;
    coupling = Coupling.of(mdp, Projection.FREE);
    this.maxPasses = maxPasses;
    policy =
        gaussian
            ? new GaussianPolicy(scenario, family.features())
            : new ExponentialPolicy(scenario, family.features());
    tiltedIdeals = TiltedIdeal.Source.of(coupling);
    safe = new SafeActions(mdp, tiltedIdeals);
    if (gaussian && safe.leavesAnyOut()) {
      throw scenario.unsupported(
          "controller",
          "the gaussian family where a state or an action is forbidden",
          "A normal can draw any action: use the exponential family, or a cost in place of forbid");
    }
  }

  @Override
  public Solution solve(Progress progress) {
    Scenario scenario = coupling.mdp().scenario();
    Pass pass =
        scenario.schedule().isEndless()
            ? new EndlessPass(coupling, policy, tiltedIdeals, safe)
            : new FinitePass(coupling, policy, tiltedIdeals, safe);
    Solution solution =
        new AcceleratedDescent(scenario, policy, pass, maxPasses, progress).run(safe.base());
    freeCost = OptionalDouble.of(pass.freeCost());
    return solution;
  }

  @Override
  public OptionalDouble freeCost() {
    return freeCost;
  }
}
