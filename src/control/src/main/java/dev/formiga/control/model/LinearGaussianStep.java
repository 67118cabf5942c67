package dev.formiga.control.model;

import java.util.Optional;
import org.ejml.data.DMatrixRMaj;

/**
 * A step that is linear in the state and has normal noise, which is what a Kalman filter needs.
 * Near an estimate x̂ it is x' = mean + A (x − x̂) + e, with e ~ Normal(0, Q). The matrices may
 * depend on the step and the action. An instance serves one thread.
 */
public interface LinearGaussianStep {
  /**
   * The matrices of one step.
   *
   * @param actionEffect column j is the change in the mean that one std of action variable j makes
   */
  record Matrices(DMatrixRMaj mean, DMatrixRMaj a, DMatrixRMaj q, DMatrixRMaj actionEffect) {
    /** Zero matrices for the given numbers of state variables and action variables. */
    public Matrices(int states, int actions) {
      this(
          new DMatrixRMaj(states, 1),
          new DMatrixRMaj(states, states),
          new DMatrixRMaj(states, states),
          new DMatrixRMaj(states, actions));
    }
  }

  /**
   * Writes the matrices of the move from step {@code t}, at an estimate and an uncertain action.
   */
  void linearize(int t, double[] estimate, double[] actionMean, double[] actionStd, Matrices out);

  /**
   * If the real noise has outcomes that may be too rare for Q to allow for, a step whose Q is wide
   * enough for each of them.
   */
  default Optional<LinearGaussianStep> widened() {
    return Optional.empty();
  }
}
