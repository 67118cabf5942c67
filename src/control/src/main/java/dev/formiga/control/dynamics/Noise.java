package dev.formiga.control.dynamics;

import java.util.random.RandomGenerator;

/**
 * A seeded random stream, for one thread at a time. Give each block of points its own, numbered by
 * the block, and results do not depend on which thread runs it.
 *
 * <p>It is SplitMix64, written out so that {@link #normals} can keep the state in a register and
 * take two draws from each word. That is twice as fast as Commons RNG's sampler, and normal draws
 * are the largest part of a particle's step.
 */
public final class Noise implements RandomGenerator {
  private static final long GAMMA = 0x9e3779b97f4a7c15L;

  private long state;

  /** Stream number {@code stream} of a seed. Different pairs give independent streams. */
  public Noise(long seed, long stream) {
    state = mix(mix(seed + GAMMA) + GAMMA * stream);
  }

  private static long mix(long word) {
    long z = (word ^ (word >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  @Override
  public long nextLong() {
    state += GAMMA;
    return mix(state);
  }

  @Override
  public double nextGaussian() {
    return Ziggurat.sample(nextInt(), this);
  }

  /** Fills the start of an array with standard normal draws. */
  public void normals(double[] out, int count) {
    long first = state;
    int pairs = count / 2;
    state += GAMMA * pairs; // the rare draws that need more words take those after
    for (int pair = fill(out, 0, pairs, first);
        pair < pairs;
        pair = fill(out, pair + 1, pairs, first)) {
      long word = mix(first + GAMMA * (pair + 1));
      out[2 * pair] = Ziggurat.sample((int) word, this);
      out[2 * pair + 1] = Ziggurat.sample((int) (word >>> 32), this);
    }
    if (count % 2 == 1) out[count - 1] = nextGaussian();
  }

  /**
   * Fills pairs of draws until one is not accepted at once, and returns the index of that pair. The
   * loop is kept free of the slow path so that it compiles to tight code.
   */
  private static int fill(double[] out, int from, int pairs, long first) {
    long counter = first + GAMMA * from;
    for (int i = 2 * from; i < 2 * pairs; i += 2) {
      counter += GAMMA;
      long word = mix(counter);
      double a = Ziggurat.candidate((int) word);
      double b = Ziggurat.candidate((int) (word >>> 32));
      if (!Ziggurat.isInside((int) word, a) || !Ziggurat.isInside((int) (word >>> 32), b))
        return i / 2;
      out[i] = a;
      out[i + 1] = b;
    }
    return pairs;
  }
}
