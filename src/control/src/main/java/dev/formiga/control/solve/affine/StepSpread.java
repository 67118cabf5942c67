package dev.formiga.control.solve.affine;

import dev.formiga.control.step.StepNoise;
import java.util.function.Function;
import org.ejml.simple.SimpleMatrix;

/**
 * How runs scatter about one point of a path, on the linearized plant.
 *
 * @param drawn the covariance of the state and of one agent's draw
 * @param applied that of the state and of the action that the plant feels
 * @param jacobian the derivatives of the next state by those two
 * @param noiseAt the plant's noise at this point or at one nearby
 */
@SuppressWarnings("ArrayRecordComponent") // Spreads are never compared.
record StepSpread(
    double[] point,
    SimpleMatrix drawn,
    SimpleMatrix applied,
    SimpleMatrix jacobian,
    Function<double[], StepNoise> noiseAt) {
  /** The covariance of a state and of K times it plus an independent draw. */
  static SimpleMatrix ofPair(SimpleMatrix states, SimpleMatrix gain, SimpleMatrix draws) {
    int n = states.getNumRows();
    return transformed(SimpleMatrix.identity(n).concatRows(gain), states, n, draws);
  }

  /** The covariance of the next state, the state and the action. */
  SimpleMatrix ofMove() {
    SimpleMatrix map = jacobian.concatRows(SimpleMatrix.identity(jacobian.getNumCols()));
    return transformed(map, applied, 0, SimpleMatrix.wrap(noiseAt.apply(point).covariance()));
  }

  /** M·P·Mᵀ, plus an independent noise on the entries from {@code first} on. */
  private static SimpleMatrix transformed(
      SimpleMatrix map, SimpleMatrix covariance, int first, SimpleMatrix added) {
    SimpleMatrix joint = map.mult(covariance).mult(map.transpose());
    int end = first + added.getNumRows();
    joint.insertIntoThis(first, first, joint.extractMatrix(first, end, first, end).plus(added));
    return joint;
  }
}
