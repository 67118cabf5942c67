package dev.formiga.control.internal.numerics;

import java.util.Optional;
import org.ejml.simple.SimpleMatrix;

/** The equation X = FᵀXF + E, whose solution for a stable F is Σ (Fᵀ)ᵏ E Fᵏ. */
public final class Lyapunov {
  /** With this many doublings, a mode that decays only through rounding does not pass as stable. */
  private static final int STATIONARY_DOUBLINGS = 32;

  private Lyapunov() {}

  /**
   * Sums by doubling. It is empty unless Fᵏ → 0 within so many doublings, which proves F stable.
   */
  public static Optional<SimpleMatrix> solve(SimpleMatrix f, SimpleMatrix e, int doublings) {
    SimpleMatrix power = f;
    SimpleMatrix sum = e;
    for (int i = 0; i < doublings && !power.hasUncountable(); i++) {
      if (power.elementMaxAbs() < 1e-10) return Optional.of(sum.plus(sum.transpose()).scale(0.5));
      sum = sum.plus(power.transpose().mult(sum).mult(power));
      power = power.mult(power);
    }
    return Optional.empty();
  }

  /** The long-run covariance of x' = A·x + e, where e has a covariance. It needs a stable A. */
  public static Optional<SimpleMatrix> stationaryCovariance(SimpleMatrix a, SimpleMatrix added) {
    return solve(a.transpose(), added, STATIONARY_DOUBLINGS);
  }

  /** Whether every mode of x' = A·x decays. */
  public static boolean isStable(SimpleMatrix a) {
    return stationaryCovariance(a, a.createLike()).isPresent();
  }
}
