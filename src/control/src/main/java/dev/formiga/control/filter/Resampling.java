package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * Ways to choose N ancestors among N weighted particles. Under each, a particle expects N·w/Σw
 * children, and one of weight 0 has none.
 */
public enum Resampling {
  /** Evenly spaced draws with one random offset. */
  SYSTEMATIC,
  /** Independent draws. */
  MULTINOMIAL,
  /** One independent draw in each of N equal strata. */
  STRATIFIED,
  /** The whole part of each particle's expected children, and independent draws for the rest. */
  RESIDUAL;

  private static final int RUN = 4096;

  /** Fills {@code ancestors} with indices of {@code weights}, which is as long and not all 0. */
  public void choose(double[] weights, int[] ancestors, RandomGenerator random) {
    switch (this) {
      case SYSTEMATIC -> chooseByStrata(weights, new double[] {random.nextDouble()}, ancestors);
      case STRATIFIED ->
          chooseByStrata(weights, random.doubles(weights.length).toArray(), ancestors);
      case MULTINOMIAL -> draw(weights, 0, ancestors, random);
      case RESIDUAL -> residual(weights, ancestors, random);
    }
  }

  /**
   * Systematic or stratified resampling. Runs of particles are handled in parallel, since the total
   * weight before a run says where its children start.
   */
  private static void chooseByStrata(double[] weights, double[] offsets, int[] ancestors) {
    int n = weights.length;
    double[] before = new double[(n + RUN - 1) / RUN + 1];
    Parallel.ranges(n, RUN, (from, to) -> before[from / RUN + 1] = sum(weights, from, to));
    for (int run = 1; run < before.length; run++) before[run] += before[run - 1];
    Strata strata = new Strata(offsets, n, before[before.length - 1]);
    Parallel.ranges(
        n,
        RUN,
        (from, to) ->
            strata.place(weights, from, to, before[from / RUN], before[from / RUN + 1], ancestors));
  }

  private static double sum(double[] weights, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) sum += weights[i];
    return sum;
  }

  /** Draw j lies at (j + 1 − offset_j)/N of the total weight. One offset may serve them all. */
  private static final class Strata {
    private final double[] offsets;
    private final int count;
    private final double total;
    private final double scale;

    Strata(double[] offsets, int count, double total) {
      this.offsets = offsets;
      this.count = count;
      this.total = total;
      this.scale = count / total;
    }

    /**
     * How many draws lie within a running weight: none at 0 and all at the total, however it
     * rounds.
     */
    private int within(double weight) {
      double position = weight * scale;
      if (weight >= total || position >= count) return count;
      return Math.min(count, (int) (position + offsets[offsets.length == 1 ? 0 : (int) position]));
    }

    /**
     * Writes the ancestors of one run. Each particle marks the index of its first child, where a
     * particle with no child is overwritten by the next, and a second pass fills the gaps.
     */
    void place(double[] weights, int from, int to, double start, double end, int[] ancestors) {
      int first = within(start);
      int last = within(end);
      Arrays.fill(ancestors, first, last, 0);
      double sum = 0;
      for (int i = from, child = first; i < to && child < last; i++) {
        ancestors[child] = i;
        sum += weights[i];
        child = within(start + sum);
      }
      for (int child = first, parent = 0; child < last; child++) {
        parent = Math.max(parent, ancestors[child]);
        ancestors[child] = parent;
      }
    }
  }

  private static void residual(double[] weights, int[] ancestors, RandomGenerator random) {
    double scale = weights.length / sum(weights, 0, weights.length);
    double[] rest = new double[weights.length];
    int placed = 0;
    for (int i = 0; i < weights.length; i++) {
      int whole = Math.min((int) (scale * weights[i]), ancestors.length - placed);
      rest[i] = scale * weights[i] - whole;
      Arrays.fill(ancestors, placed, placed + whole, i);
      placed += whole;
    }
    draw(rest, placed, ancestors, random);
  }

  private static void draw(double[] weights, int first, int[] ancestors, RandomGenerator random) {
    CategoricalSampler sampler = new CategoricalSampler(weights);
    long seed = random.nextLong();
    Parallel.ranges(
        ancestors.length - first,
        RUN,
        (from, to) -> {
          Noise noise = new Noise(seed, from);
          for (int i = from; i < to; i++) ancestors[first + i] = sampler.draw(noise);
        });
  }
}
