package dev.formiga.control.dynamics;

import java.util.random.RandomGenerator;

/** Draws an index in proportion to its weight, from any stream. A weight of 0 is never drawn. */
public final class CategoricalSampler {
  private final double[] sums;

  /** Copies the weights, some of which must be above 0. */
  public CategoricalSampler(double[] weights) {
    sums = weights.clone();
    for (int i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
  }

  /** Draws an index, by binary search among the running sums of the weights. */
  public int draw(RandomGenerator random) {
    double total = sums[sums.length - 1];
    double target = Math.min(random.nextDouble() * total, Math.nextDown(total));
    int low = 0;
    for (int left = sums.length; left > 1; left -= left / 2) {
      // The sign bit says which half to keep, so there is no branch to mispredict.
      long sign = Double.doubleToRawLongBits(target - sums[low + left / 2 - 1]) >> 63;
      low += (left / 2) & ~(int) sign;
    }
    return low;
  }
}
