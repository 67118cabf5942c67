package dev.formiga.control.family;

import dev.formiga.control.scenario.Family;
import dev.formiga.control.synthesis.Block;
import dev.formiga.control.synthesis.Projection;

/**
 * c = clip(k·c̃), with k found exactly. Each round shares what is left among the actions not yet at
 * a bound. If more is cut off above than is missing below, k must rise, so those above stay at
 * their max; otherwise those below stay at their min.
 */
final class BoundsProjection implements Projection {
  private static final double ROUNDING = 1e-12;

  private final double[] min;
  private final double[] max;

  BoundsProjection(Family.Bounds bounds) {
    min = bounds.min().stream().mapToDouble(Double::doubleValue).toArray();
    max = bounds.max().stream().mapToDouble(Double::doubleValue).toArray();
  }

  @Override
  public void project(Block block) {
    double[] logs = new double[min.length];
    double[] law = new double[min.length];
    boolean[] open = new boolean[min.length];
    for (int i = 0; i < block.count(); i++) {
      for (int u = 0; u < logs.length; u++) {
        logs[u] = block.law[u][i];
        law[u] = 0;
        open[u] = logs[u] > Double.NEGATIVE_INFINITY && max[u] > 0;
      }
      block.least[i] = isFeasible(open) ? clip(logs, open, law) : Double.POSITIVE_INFINITY;
      for (int u = 0; u < logs.length; u++) block.law[u][i] = law[u];
    }
  }

  /** No forbidden action may have a min, and the others' max must make room for everything. */
  private boolean isFeasible(boolean[] open) {
    double room = 0;
    for (int u = 0; u < open.length; u++) {
      if (open[u]) room += max[u];
      else if (min[u] > 0) return false;
    }
    return room >= 1 - ROUNDING;
  }

  /** Writes the law and returns D(c ‖ c̃). */
  private double clip(double[] logs, boolean[] open, double[] law) {
    double left = 1;
    double divergence = 0;
    while (true) {
      double logScale = share(logs, open, left, law);
      double above = 0;
      double below = 0;
      for (int u = 0; u < law.length; u++) {
        if (!open[u]) continue;
        above += Math.max(0, law[u] - max[u]);
        below += Math.max(0, min[u] - law[u]);
      }
      if (above == 0 && below == 0)
        return Double.isFinite(logScale) ? divergence + left * logScale : divergence;
      for (int u = 0; u < law.length; u++) {
        if (!open[u] || (above > below ? law[u] <= max[u] : law[u] >= min[u])) continue;
        open[u] = false;
        law[u] = above > below ? max[u] : min[u];
        left = Math.max(0, left - law[u]);
        divergence += law[u] * (Math.log(law[u]) - logs[u]);
      }
    }
  }

  /** Sets the open actions to k·c̃ so that they sum to {@code left}, and returns ln k. */
  private static double share(double[] logs, boolean[] open, double left, double[] law) {
    double top = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < law.length; u++) {
      if (open[u]) top = Math.max(top, logs[u]);
    }
    double sum = 0;
    for (int u = 0; u < law.length; u++) {
      if (!open[u]) continue;
      law[u] = Math.exp(logs[u] - top);
      sum += law[u];
    }
    for (int u = 0; u < law.length; u++) {
      if (open[u]) law[u] *= left / sum;
    }
    return Math.log(left / sum) - top;
  }
}
