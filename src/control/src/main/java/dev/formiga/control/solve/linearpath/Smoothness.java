package dev.formiga.control.solve.linearpath;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import java.util.Arrays;
import java.util.List;

/**
 * Looks for a kink or a jump in a cost where the runs go. The search for a path sees neither, since
 * it reads only derivatives, so it would quietly ignore a cost such as {@code x > 1}.
 *
 * <p>On points that are h apart, a third difference over h tends to 0 with h wherever the slope is
 * continuous. At a kink it stays near the change of slope, and at a jump it grows.
 */
final class Smoothness {
  /** Each variable is tried over so many of its stds to each side of its mean. */
  private static final double STDS = 3;

  // The cells of the first grid, and of each finer grid over the four roughest cells of the last.
  private static final int FIRST_CELLS = 128;
  private static final int FINER_CELLS = 32;
  private static final int GRIDS = 5;

  /** A kink is negligible below this share of all the changes of slope on the first grid. */
  private static final double NEGLIGIBLE = 0.02;

  /** A third difference below this share of the values is only rounding. */
  private static final double ROUNDING = 1e-13;

  private Smoothness() {}

  /** Refuses a cost that is not finite or not smooth near the mean of a state and any action. */
  static void require(StatedCost cost, int t, MultivariateNormal spread) {
    List<String> names = cost.plant().variables();
    double[] mean = spread.mean().getDDRM().data;
    for (int j = 0; j < mean.length; j++) {
      double std = spread.std(j);
      if (std > 0 && cost.reads(names.get(j))) requireAlong(cost, t, mean, j, std);
    }
  }

  private static void requireAlong(StatedCost cost, int t, double[] mean, int entry, double std) {
    double[] direction = new double[mean.length];
    direction[entry] = 1;
    double centre = 0;
    double h = 2 * STDS * std / FIRST_CELLS;
    double negligible = 0;
    for (int grid = 0, cells = FIRST_CELLS; grid < GRIDS; grid++, cells = FINER_CELLS) {
      double[] offsets = new double[cells + 1];
      for (int i = 0; i <= cells; i++) offsets[i] = centre + (i - cells / 2.0) * h;
      double[] values = cost.along(t, mean, direction, offsets);
      for (int i = 0; i <= cells; i++) {
        if (!Double.isFinite(values[i]))
          throw notFinite(cost, "at " + place(cost, entry, mean[entry] + offsets[i], std, t));
      }
      double[] second = differences(differences(values));
      double[] third = differences(second);
      if (grid == 0) negligible = NEGLIGIBLE * Arrays.stream(second).map(Math::abs).sum() / h;
      int roughest = 0;
      for (int i = 0; i < third.length; i++) {
        if (Math.abs(third[i]) > Math.abs(third[roughest])) roughest = i;
      }
      // The variable's own rounding moves the values too, by more if it is far from 0.
      double rise = Vectors.norm(differences(values)) / h * Math.abs(mean[entry]);
      double rounding = ROUNDING * (Vectors.norm(values) + rise);
      if (Math.abs(third[roughest]) <= negligible * h + rounding) return;
      centre = offsets[roughest] + 1.5 * h;
      h *= 4.0 / FINER_CELLS;
    }
    throw refusal(
        cost,
        "has a kink or a jump at " + place(cost, entry, mean[entry] + centre, std, t),
        "Smooth it, as in sqrt(x^2 + 0.01) for abs(x) and (1 + tanh(20*x))/2 for x > 0, or write the plant as equations on a grid");
  }

  /** The refusal of a cost that is not finite somewhere. */
  static RuntimeException notFinite(StatedCost cost, String where) {
    return refusal(
        cost,
        "is not finite " + where,
        "Keep it defined for every value, as in 100*max(-z, 0)^2 for -log(z)");
  }

  private static double[] differences(double[] values) {
    double[] differences = new double[values.length - 1];
    Arrays.setAll(differences, i -> values[i + 1] - values[i]);
    return differences;
  }

  private static String place(StatedCost cost, int entry, double value, double std, int t) {
    String shown = Numbers.show(Math.abs(value) < 1e-4 * std ? 0 : value, 3);
    return cost.plant().variables().get(entry) + "=" + shown + ", where runs go at step " + t;
  }

  private static RuntimeException refusal(StatedCost cost, String problem, String fix) {
    return cost.location().error(cost.location().path() + " " + problem, fix);
  }
}
