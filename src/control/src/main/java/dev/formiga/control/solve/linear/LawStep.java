package dev.formiga.control.solve.linear;

import dev.formiga.control.model.LinearStep;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.law.GaussianLaw;
import org.ejml.simple.SimpleMatrix;

/** One step of a Gaussian law as matrices: u ~ Normal(gain·φ + offset, factor·factorᵀ). */
public record LawStep(SimpleMatrix gain, SimpleMatrix offset, SimpleMatrix factor) {
  /** Copies a step out of a law. */
  public static LawStep of(GaussianLaw law, int step) {
    int m = law.actions().dimension();
    SimpleMatrix gain = new SimpleMatrix(m, law.features().size());
    SimpleMatrix offset = new SimpleMatrix(m, 1);
    SimpleMatrix factor = new SimpleMatrix(m, m);
    for (int i = 0; i < m; i++) {
      for (int k = 0; k < gain.getNumCols(); k++) gain.set(i, k, law.gain(step, i, k));
      for (int k = 0; k < m; k++) factor.set(i, k, law.factor(step, i, k));
      offset.set(i, law.offset(step, i));
    }
    return new LawStep(gain, offset, factor);
  }

  /** The three matrices side by side, as a Gaussian law stores them. */
  public SimpleMatrix block() {
    return gain.concatColumns(offset, factor);
  }

  /** A + B·K, when the features are the state. */
  public SimpleMatrix closedLoop(LinearStep plant) {
    return plant.a().plus(plant.b().mult(gain));
  }

  /**
   * The distribution of the next state, when the features are the state and N agents share the
   * plant. With the law's covariance R and the plant's noise Q:
   *
   * <pre>
   * m' = A m + B (K m + k);   P' = (A + B K) P (A + B K)ᵀ + B R Bᵀ/N + Q
   * </pre>
   */
  public MultivariateNormal advance(LinearStep plant, MultivariateNormal state, double agents) {
    SimpleMatrix loop = closedLoop(plant);
    SimpleMatrix drawn = plant.b().mult(factor);
    return new MultivariateNormal(
        loop.mult(state.mean()).plus(plant.b().mult(offset)),
        loop.mult(state.covariance())
            .mult(loop.transpose())
            .plus(1 / agents, drawn.mult(drawn.transpose()))
            .plus(plant.noise()));
  }
}
