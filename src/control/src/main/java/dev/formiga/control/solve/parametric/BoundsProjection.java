package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.StateBlock;
import java.util.Arrays;
import java.util.Optional;

/**
 * c = clip(k·c̃), with k found exactly. Each round shares what is left among the actions not yet at
 * a bound. If more is cut off above than is missing below, k must rise, so those above stay at
 * their max; otherwise those below stay at their min.
 *
 * <p>A blocked move has no bounds. Where the max of the other moves leaves a remainder, {@code
 * stay} may take it whatever its own max, since the agent cannot do anything else.
 */
final class BoundsProjection implements Projection {
  private static final double ROUNDING = 1e-12;

  private final double[] statedMin;
  private final double[] statedMax;
  private final BlockedMoves blocked;

  BoundsProjection(Family.Bounds bounds, BlockedMoves blocked) {
    statedMin = bounds.min().stream().mapToDouble(Double::doubleValue).toArray();
    statedMax = bounds.max().stream().mapToDouble(Double::doubleValue).toArray();
    this.blocked = blocked;
  }

  @Override
  public void project(StateBlock block) {
    double[] min = statedMin.clone();
    double[] max = statedMax.clone();
    double[] logs = new double[min.length];
    double[] law = new double[min.length];
    boolean[] unfixed = new boolean[min.length];
    for (int i = 0; i < block.count(); i++) {
      if (blocked.exist()) boundsWithout(blocked.at(block.first() + i), min, max);
      for (int u = 0; u < logs.length; u++) {
        logs[u] = block.law[u][i];
        law[u] = 0;
        unfixed[u] = logs[u] > Double.NEGATIVE_INFINITY && max[u] > 0;
      }
      block.least[i] =
          isFeasible(unfixed, min, max)
              ? clip(logs, unfixed, min, max, law)
              : Double.POSITIVE_INFINITY;
      for (int u = 0; u < logs.length; u++) block.law[u][i] = law[u];
    }
  }

  @Override
  public double[] secondActionRange(int state) {
    double high = Math.min(statedMax[1], 1 - statedMin[0]);
    return new double[] {Math.min(high, Math.max(statedMin[1], 1 - statedMax[0])), high};
  }

  @Override
  public Optional<double[]> bounds(int state) {
    double[] bounds = new double[2 * statedMin.length];
    Arrays.setAll(bounds, i -> (i % 2 == 0 ? statedMin : statedMax)[i / 2]);
    return Optional.of(bounds);
  }

  /** An action that is held at a bound does not move. The others trade among themselves. */
  @Override
  public Derivative derivative(double[][] law) {
    return (change, mean, weights) -> {
      double[] share = new double[weights.length];
      double[] sum = new double[weights.length];
      double[][] free = new double[law.length][weights.length];
      for (int u = 0; u < law.length; u++) {
        for (int x = 0; x < sum.length; x++)
          free[u][x] = law[u][x] > statedMin[u] && law[u][x] < statedMax[u] ? law[u][x] : 0;
        Vectors.combine(share, 1, free[u], share);
        Vectors.addProduct(free[u], change[u], sum);
      }
      for (int u = 0; u < law.length; u++) {
        for (int x = 0; x < sum.length; x++)
          change[u][x] = free[u][x] > 0 ? (change[u][x] - sum[x] / share[x]) * weights[x] : 0;
      }
    };
  }

  /** Writes the bounds for a state at which these moves are blocked. */
  private void boundsWithout(BlockedMoves.AtState moves, double[] min, double[] max) {
    double room = 0;
    for (int u = 0; u < min.length; u++) {
      boolean isBlocked = moves.contains(u);
      min[u] = isBlocked ? 0 : statedMin[u];
      max[u] = isBlocked ? 0 : statedMax[u];
      room += max[u];
    }
    if (!moves.isEmpty() && room < 1) max[BlockedMoves.STAY] += 1 - room;
  }

  /** No forbidden action may have a min, and the others' max must make room for everything. */
  private static boolean isFeasible(boolean[] unfixed, double[] min, double[] max) {
    double room = 0;
    for (int u = 0; u < unfixed.length; u++) {
      if (unfixed[u]) room += max[u];
      else if (min[u] > 0) return false;
    }
    return room >= 1 - ROUNDING;
  }

  /** Writes the law and returns D(c ‖ c̃). */
  private static double clip(
      double[] logs, boolean[] unfixed, double[] min, double[] max, double[] law) {
    double left = 1;
    double divergence = 0;
    while (true) {
      double logScale = share(logs, unfixed, left, law);
      double above = 0;
      double below = 0;
      for (int u = 0; u < law.length; u++) {
        if (!unfixed[u]) continue;
        above += Math.max(0, law[u] - max[u]);
        below += Math.max(0, min[u] - law[u]);
      }
      if (above == 0 && below == 0)
        return Double.isFinite(logScale) ? divergence + left * logScale : divergence;
      for (int u = 0; u < law.length; u++) {
        if (!unfixed[u] || (above > below ? law[u] <= max[u] : law[u] >= min[u])) continue;
        unfixed[u] = false;
        law[u] = above > below ? max[u] : min[u];
        left = Math.max(0, left - law[u]);
        divergence += law[u] * (Math.log(law[u]) - logs[u]);
      }
    }
  }

  /**
   * Sets the actions that are not yet at a bound to k·c̃ so that they sum to {@code left}, and
   * returns ln k.
   */
  private static double share(double[] logs, boolean[] unfixed, double left, double[] law) {
    double top = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < law.length; u++) {
      if (unfixed[u]) top = Math.max(top, logs[u]);
    }
    double sum = 0;
    for (int u = 0; u < law.length; u++) {
      if (!unfixed[u]) continue;
      law[u] = Math.exp(logs[u] - top);
      sum += law[u];
    }
    for (int u = 0; u < law.length; u++) {
      if (unfixed[u]) law[u] *= left / sum;
    }
    return Math.log(left / sum) - top;
  }
}
