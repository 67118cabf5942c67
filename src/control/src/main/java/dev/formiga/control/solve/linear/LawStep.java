package dev.formiga.control.solve.linear;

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
}
