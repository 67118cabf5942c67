package dev.formiga.simulator.context;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.runtime.law.GaussianLaw;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.jspecify.annotations.Nullable;

/** What a linear plant's path is charged: ln(s/S) + w·ln(c/C), in densities. For one thread. */
public final class LinearStageCost {
  private final LinearModel model;
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final double effort;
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

  public LinearStageCost(SimulatedPlant plant, AdaptedController controller) {
    model = new TruePlant(plant.scenario).requireLinearModel();
    law = (GaussianLaw) controller.fitted.law();
    sampler = law.sampler();
    effort = plant.scenario.effort();
    Ideals.Linear ideals = (Ideals.Linear) plant.scenario.ideals();
    idealState = Density.of(ideals.state());
    idealAction = Density.of(ideals.action());
    if (idealState != null)
      MultivariateNormal.requireDefinite(
          model.noise(), plant.scenario.location().near("plant").near("noise"));
    noise =
        new Density(
            new double[plant.states.dimension()], MultivariateNormal.root(model.noise()).getDDRM());
    int m = plant.actions.dimension();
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

  public double effort(double[] action, double logProbability) {
    return idealAction == null ? 0 : effort * (logProbability - idealAction.log(action));
  }

  public double move(double[] state, double[] action, double[] next) {
    if (idealState == null) return 0;
    DMatrixRMaj a = model.a().getDDRM();
    DMatrixRMaj b = model.b().getDDRM();
    for (int i = 0; i < next.length; i++) {
      double sum = 0;
      for (int k = 0; k < state.length; k++) sum += a.unsafe_get(i, k) * state[k];
      for (int k = 0; k < action.length; k++) sum += b.unsafe_get(i, k) * action[k];
      noise.mean[i] = sum;
    }
    return noise.log(next) - idealState.log(next);
  }
}
