package dev.formiga.control.solve.population;

import org.apache.commons.numbers.gamma.RegularizedGamma;

/**
 * How far a sum over independent agents may stray to one side of its mean. It is taken to be a
 * Poisson count of equal jumps, all to that side, that has the sum's variance. That is close to a
 * normal if many agents are in doubt, and has the longer tail that the sum has if only few are.
 *
 * @param jump the size of a typical agent's deviation d, as √(Σ E d⁴ / Σ E d²)
 */
public record PoissonTail(double variance, double jump) {
  /** With more expected jumps than this, the count is as good as normal. */
  private static final double MAX_JUMPS = 1e6;

  /** The number of jumps that rounding alone may account for. */
  private static final double ROUNDING = 1e-6;

  /** The tail of the mean of so many agents, given the means over them of d² and of d⁴. */
  static PoissonTail ofMean(double second, double fourth, double agents) {
    return second > 0
        ? new PoissonTail(second / agents, Math.sqrt(Math.max(0, fourth) / second) / agents)
        : new PoissonTail(0, 0);
  }

  /** The tail of this sum plus an independent one. Its jumps are the larger of the two. */
  public PoissonTail plus(PoissonTail other) {
    return new PoissonTail(variance + other.variance, Math.max(jump, other.jump));
  }

  /** A tail that is no lighter than this one or another. */
  public PoissonTail atLeast(PoissonTail other) {
    return new PoissonTail(Math.max(variance, other.variance), Math.max(jump, other.jump));
  }

  /** The tail of a sum whose jumps have the same size and come {@code factor} times as often. */
  PoissonTail times(double factor) {
    return new PoissonTail(factor * variance, jump);
  }

  /** The chance that the sum passes its mean by more than a distance. */
  double beyond(double distance) {
    if (!(variance > 0)) return distance < 0 ? 1 : 0;
    double size = Math.max(jump, Math.sqrt(variance / MAX_JUMPS));
    double expected = variance / (size * size);
    double needed = expected + distance / size;
    // P(count ≥ k) is the regularised lower gamma function P(k, expected).
    return needed < -ROUNDING ? 1 : RegularizedGamma.P.value(Math.max(1, needed), expected);
  }

  /** The least distance by which the sum passes its mean with no more than a chance. */
  public double distance(double chance) {
    double low = 0;
    // By Chebyshev's inequality, even a count that is one jump larger stays within this distance.
    double high = Math.sqrt(variance / chance) + 2 * jump;
    for (int i = 0; i < 40; i++) {
      double middle = (low + high) / 2;
      if (beyond(middle) > chance) low = middle;
      else high = middle;
    }
    return high;
  }
}
