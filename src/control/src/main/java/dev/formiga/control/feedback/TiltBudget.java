package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;

/**
 * Bounds the tilt that a reference may keep up in one direction. A tilt that does not fade means
 * that the devices need more, or less, than the reference gives them: the forecast behind it is out
 * of date, and holding it would use up their comfort. Tilts are in nats, for the choice that they
 * affect most.
 */
final class TiltBudget {
  /** The greatest running mean of the tilt, for a reference that the plan was made for. */
  private static final double SUSTAINED = 1.5;

  /** The same for a live reference, which a fleet that is just like its model needs a tilt for. */
  private static final double SUSTAINED_LIVE = 4;

  /** The weight of the newest step in that mean. */
  private static final double RATE = 0.03;

  private double mean;
  private double bound = SUSTAINED;

  /**
   * The tilt nearest to the wanted one that is allowed. The most in the running mean's direction
   * falls towards the bound as the mean rises to it. It falls gradually, since a sudden release
   * would switch all the devices that were held back at once.
   */
  double allow(double nats, boolean isLive) {
    bound = isLive ? SUSTAINED_LIVE : SUSTAINED;
    if (nats * mean <= 0) return nats;
    double used = clamp(mean) / bound;
    return Math.copySign(Math.min(Math.abs(nats), bound / (used * used)), nats);
  }

  private double clamp(double nats) {
    return Vectors.clamp(nats, -bound, bound);
  }

  /** Counts one step's tilt. A limit may have called for more than was allowed. */
  void spend(double nats) {
    mean = clamp(mean + RATE * (nats - mean));
  }
}
