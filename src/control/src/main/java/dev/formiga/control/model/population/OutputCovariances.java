package dev.formiga.control.model.population;

/**
 * The second moments of one agent's output on the last move, and of its expected output on the
 * next. For a fleet, each is the mean over its agents of the moment within their own class.
 *
 * @param last the variance of the first
 * @param across the covariance of the two
 * @param next the variance of the second
 */
public record OutputCovariances(double last, double across, double next) {
  /** Those of a fleet with no agents. */
  public static final OutputCovariances NONE = new OutputCovariances(0, 0, 0);

  /** These, with those of other agents that are a share of the fleet. */
  public OutputCovariances plus(double share, OutputCovariances other) {
    return new OutputCovariances(
        last + share * other.last, across + share * other.across, next + share * other.next);
  }
}
