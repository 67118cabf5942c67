package dev.formiga.control.filter;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;

/**
 * How to filter.
 *
 * @param particles how many; 0 for an exact filter where there is one, and otherwise {@link
 *     #PARTICLES}
 * @param threshold resample when N/ESS reaches this: 1 is always and +∞ never
 */
public record FilterOptions(
    int particles, double threshold, Resampling resampling, long seed, OutlierGate gate) {
  /** The number of particles where none is given. */
  public static final int PARTICLES = 10_000;

  private static final int MAX_PARTICLES = 1_000_000_000;

  /** An exact filter if possible; otherwise systematic resampling at N/ESS = 2. */
  public static final FilterOptions DEFAULT =
      new FilterOptions(0, 2, Resampling.SYSTEMATIC, 0, OutlierGate.UNDERFLOW);

  /** Checks the ranges. */
  public FilterOptions {
    if (particles < 0)
      throw new InputException("`particles`", particles + " is not a count", "Give 1 or more");
    Limits.require("`particles`", particles, MAX_PARTICLES, "particles", "Use fewer");
    if (!(threshold >= 1)) {
      throw new InputException(
          "`threshold`",
          "the threshold is " + Numbers.show(threshold) + ", and N/ESS is never below 1",
          "Give 1 to resample always, 2 at half the particles, or inf for never");
    }
  }

  /** These options with a particle filter of a given size. */
  public FilterOptions withParticles(int count) {
    return new FilterOptions(count, threshold, resampling, seed, gate);
  }

  /** These options with another threshold. */
  public FilterOptions withThreshold(double limit) {
    return new FilterOptions(particles, limit, resampling, seed, gate);
  }

  /** These options with another way to resample. */
  public FilterOptions withResampling(Resampling scheme) {
    return new FilterOptions(particles, threshold, scheme, seed, gate);
  }

  /** These options with another seed. */
  public FilterOptions withSeed(long other) {
    return new FilterOptions(particles, threshold, resampling, other, gate);
  }

  /** These options with another gate. */
  public FilterOptions withGate(OutlierGate other) {
    return new FilterOptions(particles, threshold, resampling, seed, other);
  }

  int count() {
    return particles > 0 ? particles : PARTICLES;
  }

  boolean resamplesAt(double statistic) {
    return threshold == 1 || statistic >= threshold;
  }
}
