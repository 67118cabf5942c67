package dev.formiga.control.internal.ode;

import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;

/** The closed form of rates that are affine: y(T) = y + Φ·f(y), where Φ = ∫₀ᵀ exp(J·s) ds. */
public final class LinearFlow {
  /** With ‖J·h‖ below 1/2, a series of this many terms is exact to rounding. */
  private static final int TERMS = 15;

  private LinearFlow() {}

  /** Φ for the Jacobian J. It sums a series for a short time, and then doubles that time. */
  public static DMatrixRMaj integral(DMatrixRMaj jacobian, double seconds) {
    SimpleMatrix j = SimpleMatrix.wrap(jacobian);
    int doublings = Math.max(0, Math.getExponent(j.normF() * seconds) + 2);
    double h = Math.scalb(seconds, -doublings);
    SimpleMatrix identity = SimpleMatrix.identity(jacobian.numRows);
    SimpleMatrix integral = identity;
    for (int k = TERMS; k > 1; k--) integral = identity.plus(h / k, j.mult(integral));
    integral = integral.scale(h);
    // Keeping exp(J·h) − I, and not exp(J·h), keeps the slow modes' digits beside fast ones.
    SimpleMatrix change = j.mult(integral);
    for (int k = 0; k < doublings; k++) {
      integral = change.mult(integral).plus(2, integral);
      change = change.mult(change).plus(2, change);
    }
    return integral.getDDRM();
  }
}
