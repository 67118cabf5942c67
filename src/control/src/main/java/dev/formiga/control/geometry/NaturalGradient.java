package dev.formiga.control.geometry;

import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;

/**
 * ∇̃F = G⁻¹∇F = p∘(∇F − p·∇F) at one distribution. Every method takes O(n).
 *
 * <p>The gradient has an entry ∂F/∂p_i for each outcome, and adding one number to them all changes
 * nothing. For a gradient in mixture coordinates, put 0 first and ∂F/∂θ after it. Where p is 0 an
 * entry may be infinite, and no step moves that outcome.
 */
public final class NaturalGradient {
  private final double[] p;
  private final double[] gradient;
  private final double mean;

  /** Reads the arrays without copying them. */
  public NaturalGradient(double[] p, double[] gradient) {
    Simplex.requireLength(gradient, Simplex.require(p).length);
    this.p = p;
    this.gradient = gradient;
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      if (p[i] > 0) sum += p[i] * gradient[i];
    }
    if (!Double.isFinite(sum)) throw new IllegalArgumentException("the gradient is not finite");
    mean = sum;
  }

  /** ∇̃F for every outcome. It sums to 0; without its first entry it is in mixture coordinates. */
  public double[] direction() {
    double[] direction = new double[p.length];
    Arrays.setAll(direction, i -> p[i] * excess(i));
    return direction;
  }

  /** ∇F·∇̃F. It vanishes at a stationary point, but also near the boundary. */
  public double squaredNorm() {
    double sum = 0;
    for (int i = 0; i < p.length; i++) sum += p[i] * excess(i) * excess(i);
    return sum;
  }

  /** The duality gap p·∇F − min ∇F. A convex F is at most this far above its minimum. */
  public double gap() {
    double least = mean;
    for (double slope : gradient) least = Math.min(least, slope);
    return mean - least;
  }

  /** A step in mixture coordinates stays inside the simplex exactly when η is below this. */
  public double longestDescent() {
    double most = 0;
    for (int i = 0; i < p.length; i++) most = Math.max(most, excess(i));
    return 1 / most;
  }

  /**
   * An ascent in mixture coordinates, whose η is negative, stays inside the simplex exactly when −η
   * is below this.
   */
  public double longestAscent() {
    double most = 0;
    for (int i = 0; i < p.length; i++) most = Math.max(most, -excess(i));
    return 1 / most;
  }

  /**
   * The distribution one step of size η downhill, or uphill if η is negative.
   *
   * @throws IllegalArgumentException if the step would leave the simplex
   */
  public double[] step(Coordinates coordinates, double eta) {
    boolean straight = coordinates == Coordinates.MIXTURE;
    if (!Double.isFinite(eta)
        || (straight && !(eta < longestDescent() && -eta < longestAscent()))) {
      throw new IllegalArgumentException("a step of " + eta + " leaves the simplex");
    }
    double[] next = new double[p.length];
    for (int i = 0; i < p.length; i++) {
      next[i] = Math.log(p[i]) + (straight ? Math.log1p(-eta * excess(i)) : -eta * excess(i));
    }
    LogWeights.normalize(next, next);
    return next;
  }

  private double excess(int i) {
    return p[i] > 0 ? gradient[i] - mean : 0;
  }
}
