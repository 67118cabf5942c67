package dev.formiga.control.internal.numerics;

import java.util.random.RandomGenerator;

/** Draws an index in proportion to its weight, from any stream. A weight of 0 is never drawn. */
public final class CategoricalSampler {
  private final double[] sums;

  /** The total weight is cut into equal buckets, one for each index. This many make up a unit. */
  private final double density;

  /** By bucket: the first index whose running sum is in that bucket or a later one. */
  private final int[] guide;

  /** Copies the weights, some of which must be above 0. */
  public CategoricalSampler(double[] weights) {
    sums = weights.clone();
    for (int i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
    guide = new int[sums.length];
    density = sums.length / sums[sums.length - 1];
    for (int i = 0, filled = 0; i < sums.length; i++) {
      for (int reached = bucket(sums[i]); filled <= reached; filled++) guide[filled] = i;
    }
  }

  private int bucket(double sum) {
    return Math.min(guide.length - 1, (int) (sum * density));
  }

  /** Draws an index, by a short search among the running sums of the weights. */
  public int draw(RandomGenerator random) {
    double total = sums[sums.length - 1];
    double target = Math.min(random.nextDouble() * total, Math.nextDown(total));
    int index = guide[bucket(target)];
    while (index < sums.length - 1 && sums[index] <= target) index++;
    return index;
  }
}
