package dev.formiga.control.dynamics;

import java.util.random.RandomGenerator;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.apache.commons.rng.simple.RandomSource;

/**
 * A seeded random stream, for one thread at a time. Give each block of points its own, numbered by
 * the block, and results do not depend on which thread runs it.
 */
public final class Noise implements RandomGenerator {
  private final UniformRandomProvider bits;
  private final ZigguratSampler.NormalizedGaussian normal;

  /** Stream number {@code stream} of a seed. Different pairs give independent streams. */
  public Noise(long seed, long stream) {
    long key = RandomSource.SPLIT_MIX_64.create(seed).nextLong();
    bits = RandomSource.XO_RO_SHI_RO_128_PP.create(key + stream);
    normal = ZigguratSampler.NormalizedGaussian.of(bits);
  }

  @Override
  public long nextLong() {
    return bits.nextLong();
  }

  @Override
  public double nextGaussian() {
    return normal.sample();
  }

  /** Fills the start of an array with standard normal draws. */
  public void normals(double[] out, int count) {
    for (int i = 0; i < count; i++) out[i] = normal.sample();
  }
}
