package dev.formiga.control.solve.linear;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a linear plant is charged, on a single path or in expectation: ln(s/S) +
 * w·ln(c/C), in densities. It serves one thread.
 */
public final class LinearStageCost {
  private final LinearModel plant;
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final double effort;
  private final Ideals.Normal ideals;
  private final NormalDensity noise;
  private final @Nullable NormalDensity idealState;
  private final @Nullable NormalDensity idealAction;
  private final NormalDensity spread;
  private int spreadStep = -1;

  public LinearStageCost(Scenario scenario, Law followed) {
    plant = new TruePlant(scenario).requireLinearModel();
    law = (GaussianLaw) followed;
    sampler = law.sampler();
    effort = scenario.effort();
    ideals = (Ideals.Normal) scenario.ideals();
    idealState = densityOf(ideals.state());
    idealAction = densityOf(ideals.action());
    if (idealState != null)
      MultivariateNormal.requireDefinite(
          plant.noise(), scenario.location().near("plant").near("noise"));
    noise = new NormalDensity(new double[plant.states().dimension()], plant.noise());
    int m = plant.actions().dimension();
    spread = new NormalDensity(new double[m], SimpleMatrix.identity(m));
  }

  private static @Nullable NormalDensity densityOf(@Nullable MultivariateNormal normal) {
    return normal == null
        ? null
        : new NormalDensity(normal.mean().getDDRM().data, normal.covariance());
  }

  /** ln c of an action that the law drew. A law with no spread makes it +∞. */
  public double logProbability(int step, double[] seen, double[] action) {
    if (step != spreadStep) {
      spread.setFactor((i, k) -> law.factor(step, i, k));
      spreadStep = step;
    }
    return !spread.isSingular() && sampler.mean(step, seen, spread.mean())
        ? spread.logUpToConstant(action)
        : Double.POSITIVE_INFINITY;
  }

  /** w·ln(c/C) for an action. */
  public double effort(double[] action, double logProbability) {
    return idealAction == null
        ? 0
        : effort * (logProbability - idealAction.logUpToConstant(action));
  }

  /** ln(s/S) for a move. */
  public double move(double[] state, double[] action, double[] next) {
    if (idealState == null) return 0;
    plant.nextMean(state, action, noise.mean());
    return noise.logUpToConstant(next) - idealState.logUpToConstant(next);
  }

  /**
   * The expected cost of a step, given the marginals of its action and of the state that it leads
   * to, and the covariance of the law's draw.
   */
  public double expected(
      MultivariateNormal action, SimpleMatrix covariance, MultivariateNormal next) {
    return divergence(next, plant.noise(), ideals.state())
        + effort * divergence(action, covariance, ideals.action());
  }

  /** E[ln p − ln ideal], for a variable with this marginal whose draw p has this covariance. */
  private static double divergence(
      MultivariateNormal marginal, SimpleMatrix covariance, @Nullable MultivariateNormal ideal) {
    if (ideal == null) return 0;
    SimpleMatrix gap = marginal.mean().minus(ideal.mean());
    SimpleMatrix moments = marginal.covariance().plus(gap.mult(gap.transpose()));
    return (ideal.covariance().solve(moments).trace() - gap.getNumRows()) / 2
        + (MultivariateNormal.logDet(ideal.covariance()) - MultivariateNormal.logDet(covariance))
            / 2;
  }
}
