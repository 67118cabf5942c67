package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.parametric.AcceleratedDescent.Candidate;
import dev.formiga.runtime.law.Law;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    coupling = Coupling.of(mdp, Projection.FREE);
    this.maxPasses = maxPasses;
    policy = ParametricPolicy.of(mdp, family);
    tiltedIdeals = TiltedIdeal.Source.of(coupling);
    safe = new SafeActions(mdp, tiltedIdeals::unsafeActions);
  }

  @Override
  public Solution solve(Progress progress) {
    FiniteMdp mdp = coupling.mdp();
    AcceleratedDescent descent =
        new AcceleratedDescent(mdp.scenario(), policy, maxPasses, progress);
    Solution solution;
    if (mdp.scenario().schedule().isEndless()) solution = solveEndless(descent);
    else if (mdp.scenario().schedule().holds()) solution = solveAndHold(descent);
    else solution = solveFinite(descent);
    return solution.with("iterations", descent.passes());
  }

  private Solution solveFinite(AcceleratedDescent descent) {
    FinitePass pass = new FinitePass(coupling, policy, tiltedIdeals, safe.base(), safe.terminal());
    Candidate best = descent.run(pass);
    freeCost = OptionalDouble.of(pass.freeCost());
    return new Solution(policy.law(List.of(best.thetas()), safe.base()), best.cost())
        .with("residual", best.change());
  }

  private Solution solveEndless(AcceleratedDescent descent) {
    double[] initial = coupling.mdp().initial();
    EndlessPass pass = new EndlessPass(coupling, policy, tiltedIdeals, safe, initial);
    Candidate best = descent.run(pass);
    freeCost = OptionalDouble.of(pass.freeCost());
    return new Solution(
            policy.law(List.of(best.thetas()), safe.base()),
            pass.limitingRate(best.thetas()[0], initial))
        .with("residual", best.change());
  }

  /**
   * The held step is designed first, for a start anywhere that is safe, and its values are the cost
   * at the end of the horizon.
   */
  private Solution solveAndHold(AcceleratedDescent descent) {
    double[] anywhere = Arrays.stream(safe.terminal()).map(cost -> Math.exp(-cost)).toArray();
    Vectors.normalize(anywhere);
    EndlessPass endless = new EndlessPass(coupling, policy, tiltedIdeals, safe, anywhere);
    double[] held = descent.run(endless).thetas()[0];
    Candidate best =
        descent.run(
            new FinitePass(coupling, policy, tiltedIdeals, safe.base(), endless.values(held)));
    List<double[]> thetas = new ArrayList<>(List.of(best.thetas()));
    thetas.add(held);
    Law law = policy.law(thetas, safe.base());
    PolicyEvaluation horizon =
        PolicyEvaluation.toHorizon(coupling, Families.onGrid(law).finite().orElseThrow());
    return new Solution(law, horizon.cost())
        .with(Solution.HELD_COST, endless.limitingRate(held, horizon.marginal()))
        .with("residual", best.change());
  }

  @Override
  public OptionalDouble freeCost() {
    return freeCost;
  }
}
