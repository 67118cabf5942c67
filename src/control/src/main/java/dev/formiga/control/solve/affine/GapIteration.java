package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.List;

/**
 * Moves the gaps' moments that some points hold towards those that a law leads to. The best path
 * depends on those moments, and the law on the path, so a design repeats this until they agree. An
 * action that reaches its limit loses its feedback all at once, so the moments may jump to and fro.
 * Each such reversal halves the share of the change that is made.
 */
final class GapIteration {
  /** The moments have settled once they change by less than this share of their units. */
  static final double TOLERANCE = 1e-5;

  /** The factor by which the share recovers in a round with no reversal. */
  private static final double RECOVERY = 1.25;

  private final VaryingStds stds;
  private double share = 1;

  /** The last round's changes, in their units. */
  private double[] earlier = new double[0];

  GapIteration(VaryingStds stds) {
    this.stds = stds;
  }

  /** Changes the spreads' points and returns true, unless their moments have settled. */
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
    share = reverses ? share / 2 : Math.min(1, RECOVERY * share);
    earlier = relative;
    if (share * largest < tolerance) return false;
    for (int k = 0; k < changes.length; k++)
      spreads.get(k / count).point()[stds.first + k % count] += share * changes[k];
    return true;
  }
}
