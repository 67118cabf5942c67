package dev.formiga.control.solve.linear;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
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
  private final Ideals.Linear ideals;
  private final Density noise;
  private final @Nullable Density idealState;
  private final @Nullable Density idealAction;
  private final Density spread;
  private int spreadStep = -1;

  /** ln N(x; mean, L Lᵀ) = −½|L⁻¹(x − mean)|² − Σ ln Lᵢᵢ, less a constant that cancels. */
  private static final class Density {
    final double[] mean;
    final DMatrixRMaj lower;
    private final double[] gap;
    private double logVolume;

    Density(double[] mean, DMatrixRMaj lower) {
      this.mean = mean;
      this.lower = lower;
      gap = new double[mean.length];
      measure();
    }

    static @Nullable Density of(@Nullable MultivariateNormal normal) {
      return normal == null
          ? null
          : new Density(
              normal.mean().getDDRM().getData(),
              MultivariateNormal.root(normal.covariance()).getDDRM());
    }

    void measure() {
      logVolume = MultivariateNormal.logVolume(lower);
    }

    double log(double[] point) {
      for (int i = 0; i < gap.length; i++) gap[i] = point[i] - mean[i];
      TriangularSolver_DDRM.solveL(lower.data, gap, gap.length);
      double squares = 0;
      for (double z : gap) squares += z * z;
      return -squares / 2 - logVolume;
    }
  }

  public LinearStageCost(Scenario scenario, Law followed) {
    plant = new TruePlant(scenario).requireLinearModel();
    law = (GaussianLaw) followed;
    sampler = law.sampler();
    effort = scenario.effort();
    ideals = (Ideals.Linear) scenario.ideals();
    idealState = Density.of(ideals.state());
    idealAction = Density.of(ideals.action());
    if (idealState != null)
      MultivariateNormal.requireDefinite(
          plant.noise(), scenario.location().near("plant").near("noise"));
    noise =
        new Density(
            new double[plant.states().dimension()],
            MultivariateNormal.root(plant.noise()).getDDRM());
    int m = plant.actions().dimension();
    spread = new Density(new double[m], new DMatrixRMaj(m, m));
  }

  /** ln c of an action that the law drew. A law with no spread makes it +∞. */
  public double logProbability(int step, double[] seen, double[] action) {
    if (step != spreadStep) {
      for (int i = 0; i < action.length; i++) {
        for (int k = 0; k <= i; k++) spread.lower.set(i, k, law.factor(step, i, k));
      }
      spread.measure();
      spreadStep = step;
    }
    boolean spreads = spread.logVolume > Double.NEGATIVE_INFINITY;
    return spreads && sampler.mean(step, seen, spread.mean)
        ? spread.log(action)
        : Double.POSITIVE_INFINITY;
  }

  /** w·ln(c/C) for an action. */
  public double effort(double[] action, double logProbability) {
    return idealAction == null ? 0 : effort * (logProbability - idealAction.log(action));
  }

  /** ln(s/S) for a move. */
  public double move(double[] state, double[] action, double[] next) {
    if (idealState == null) return 0;
    plant.nextMean(state, action, noise.mean);
    return noise.log(next) - idealState.log(next);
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
