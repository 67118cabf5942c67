package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.threads.CoreAffinity;
import java.util.Arrays;

/**
 * Exact quantiles of a set of particles, in two parallel passes over its blocks. The first fills a
 * histogram about the mean, and the second collects the few particles in the bins that hold a
 * quantile. {@link Quantiles} then searches among those alone.
 */
final class ParticleQuantiles {
  private static final int BINS = 512;

  /** The bins span this many standard deviations on each side. The outer two take all beyond. */
  private static final double DEVIATIONS = 4;

  /** The blocks form at most this many groups, so that no sum depends on the number of threads. */
  private static final int MAX_GROUPS = 16;

  private static final int MIN_BLOCKS_IN_GROUP = 8;

  private final ParticleSet particles;
  private final Group[] groups;
  private final Quantiles search = new Quantiles();
  private final double[] mass = new double[BINS];
  private final boolean[] wanted = new boolean[BINS];

  // The particles of the bin that is being searched.
  private double[] values = {};
  private double[] weights = {};

  ParticleQuantiles(ParticleSet particles) {
    this.particles = particles;
    int blocks = particles.blocks.length;
    groups = new Group[Math.max(1, Math.min(MAX_GROUPS, blocks / MIN_BLOCKS_IN_GROUP))];
    for (int k = 0; k < groups.length; k++) {
      int from = k * blocks / groups.length;
      int to = (k + 1) * blocks / groups.length;
      groups[k] = new Group(Arrays.copyOfRange(particles.blocks, from, to));
    }
  }

  /** For each level, the least value of a variable at which the running weight reaches it. */
  double[] of(int variable, double[] levels) {
    double reach = DEVIATIONS * particles.std[variable];
    double low = particles.mean[variable] - reach;
    CoreAffinity.forEach(groups.length, k -> groups[k].fill(variable, low, BINS / (2 * reach)));
    Arrays.fill(mass, 0);
    for (Group group : groups) Columns.affine(1, group.mass, mass, mass, BINS);

    int last = BINS - 1;
    while (last > 0 && mass[last] == 0) last--;
    int[] bins = new int[levels.length];
    double[] rests = new double[levels.length];
    Arrays.fill(wanted, false);
    for (int k = 0; k < levels.length; k++) {
      Quantiles.Place place = Quantiles.place(mass, last, levels[k]);
      bins[k] = place.bin();
      rests[k] = place.rest();
      wanted[bins[k]] = true;
    }
    CoreAffinity.forEach(groups.length, k -> groups[k].collect());

    int collected = Arrays.stream(groups).mapToInt(group -> group.size).sum();
    if (values.length < collected) {
      values = new double[Math.min(particles.count, 2 * collected)];
      weights = new double[values.length];
    }
    double[] found = new double[levels.length];
    for (int k = 0; k < levels.length; k++) {
      int count = 0;
      for (Group group : groups) count = group.copyBin(variable, bins[k], count);
      found[k] = search.of(values, weights, count, rests[k])[0];
    }
    return found;
  }

  /** Some neighbouring blocks, which one thread works on. */
  private final class Group {
    final double[] mass = new double[BINS];
    private final ParticleBlock[] blocks;

    /** By block: what its weights are multiplied by. It is 0 if the block has no weight. */
    private final double[] scales;

    /** Each particle's bin, as [block][particle]. */
    private final char[][] bins;

    /** The particles in the wanted bins, as block · BLOCK + particle. */
    private int[] collected = new int[64];

    int size;

    Group(ParticleBlock[] blocks) {
      this.blocks = blocks;
      scales = new double[blocks.length];
      bins = new char[blocks.length][Points.BLOCK];
    }

    void fill(int variable, double low, double density) {
      Arrays.fill(mass, 0);
      for (int b = 0; b < blocks.length; b++) {
        scales[b] = particles.scale(blocks[b]);
        if (scales[b] == 0) continue;
        findBins(blocks[b].points.state[variable], low, density, bins[b]);
        add(bins[b], blocks[b].keptWeights(), scales[b]);
      }
    }

    private void add(char[] binOf, double[] own, double scale) {
      for (int i = 0; i < own.length; i++) mass[binOf[i]] += scale * own[i];
    }

    void collect() {
      size = 0;
      for (int b = 0; b < blocks.length; b++) {
        int count = scales[b] == 0 ? 0 : blocks[b].count();
        for (int i = nextWanted(bins[b], 0, count);
            i < count;
            i = nextWanted(bins[b], i + 1, count)) {
          if (size == collected.length) collected = Arrays.copyOf(collected, 2 * size);
          collected[size++] = b * Points.BLOCK + i;
        }
      }
    }

    private int nextWanted(char[] binOf, int from, int count) {
      for (int i = from; i < count; i++) {
        if (wanted[binOf[i]]) return i;
      }
      return count;
    }

    /**
     * Appends one bin's particles to those that are being searched, and returns their new count.
     */
    int copyBin(int variable, int bin, int before) {
      int count = before;
      for (int k = 0; k < size; k++) {
        int b = collected[k] / Points.BLOCK;
        int i = collected[k] % Points.BLOCK;
        if (bins[b][i] != bin) continue;
        values[count] = blocks[b].points.state[variable][i];
        weights[count++] = scales[b] * blocks[b].keptWeights()[i];
      }
      return count;
    }
  }

  private static void findBins(double[] values, double low, double density, char[] bins) {
    for (int i = 0; i < values.length; i++) {
      int bin = (int) ((values[i] - low) * density);
      bins[i] = (char) (bin < 0 ? 0 : Math.min(bin, BINS - 1));
    }
  }
}
