package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.List;

/**
 * Moves the gaps' moments that some points hold towards those that a law leads to. The best path
 * depends on those moments, and the law on the path, so a design repeats this until they agree. An
 * action that reaches its limit loses its feedback all at once, so the moments may jump to and fro.
 * Each such reversal halves the share of the change that is made. They may also go round in a
 * longer cycle, so every round halves it once they have long come no nearer.
 */
final class GapIteration {
  /** The moments have settled once they change by less than this share of their units. */
  static final double TOLERANCE = 1e-5;

  /** The factor by which the share recovers in a round with no reversal. */
  private static final double RECOVERY = 1.25;

  /** The rounds for which the moments may come no nearer to the law's. */
  private static final int PATIENCE = 30;

  /** Moments that damping has stopped will do if their root mean square error is below this. */
  private static final double NEAR = 0.2;

  private final VaryingStds stds;
  private double share = 1;

  // The root mean square of the last round's changes, the least so far, and the rounds since that.
  private double error;
  private double leastError = Double.POSITIVE_INFINITY;
  private int idleRounds;

  /** The last round's changes, in their units. */
  private double[] earlier = new double[0];

  GapIteration(VaryingStds stds) {
    this.stds = stds;
  }

  /** Changes the spreads' points and returns true, unless their moments have stopped. */
  boolean advance(List<StepSpread> spreads, double tolerance) {
    int count = stds.momentNames.size();
    double[] changes = new double[spreads.size() * count];
    double[] relative = new double[changes.length];
    double largest = 0;
    for (int t = 0; t < spreads.size(); t++) {
      double[] point = spreads.get(t).point();
      double[] moments = new double[point.length];
      double[] units = new double[point.length];
      stds.measure(spreads.get(t), moments, units);
      for (int k = t * count, entry = stds.first; entry < point.length; k++, entry++) {
        changes[k] = moments[entry] - point[entry];
        relative[k] = units[entry] == 0 ? 0 : changes[k] / units[entry];
        largest = Math.max(largest, Math.abs(relative[k]));
      }
    }
    boolean reverses = earlier.length > 0 && Vectors.dot(relative, earlier) < 0;
    error = Vectors.norm(relative) / Math.sqrt(relative.length);
    idleRounds = error < leastError && idleRounds <= PATIENCE ? 0 : idleRounds + 1;
    leastError = Math.min(leastError, error);
    share = reverses || idleRounds > PATIENCE ? share / 2 : Math.min(1, RECOVERY * share);
    earlier = relative;
    if (share * largest < tolerance) return false;
    for (int k = 0; k < changes.length; k++)
      spreads.get(k / count).point()[stds.first + k % count] += share * changes[k];
    return true;
  }

  /** Whether moments that have stopped are near enough to their law's. */
  boolean agrees() {
    return error < NEAR;
  }
}
