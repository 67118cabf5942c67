package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;

/** Designs an exponential or Gaussian law on a finite plant. */
final class FeatureSolver implements Solver {
  private final FiniteMdp problem;
  private final ParametricPolicy shape;
  private final TiltedIdeal target;
  private final int mostPasses;

  FeatureSolver(FiniteMdp problem, Family.Featured family, int mostPasses) {
    Scenario scenario = problem.scenario();
    if (scenario.isAveraged()) {
      throw scenario.unsupported(
          "controller",
          "a family of features on a shared plant",
          "Use bounds or a mixture, or remove controller");
    }
    boolean gaussian = family instanceof Family.Gaussian;
    this.problem = problem;
    this.mostPasses = mostPasses;
    shape =
        gaussian
            ? new GaussianPolicy(scenario, family.features())
            : new ExponentialPolicy(scenario, family.features());
    target = new TiltedIdeal(problem);
    if (gaussian && target.forbids()) {
      throw scenario.unsupported(
          "controller",
          "the gaussian family where a state or an action is forbidden",
          "A normal can draw any action: use the exponential family, or a cost in place of forbid");
    }
  }

  @Override
  public Solution solve(Progress progress) {
    Scenario scenario = problem.scenario();
    Pass pass =
        scenario.schedule().isEndless()
            ? new EndlessPass(problem, shape, target)
            : new FinitePass(problem, shape, target);
    return new AcceleratedDescent(scenario, shape, pass, mostPasses, progress).run(target.base());
  }
}
