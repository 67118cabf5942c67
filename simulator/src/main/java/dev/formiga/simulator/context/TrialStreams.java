package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;

/** The random streams of a trial, which all derive from its seed. */
public record TrialStreams(long seed) {
  /** What a random stream is for. The order decides the seeded results. */
  public enum Use {
    PLANTS,
    AGENTS,
    READINGS,
    BROADCASTER,
    FAULTS
  }

  /** Returns a stream that is independent of those with another run, use or index. */
  @SuppressWarnings("EnumOrdinal")
  public Noise noise(int run, Use use, int index) {
    return new Noise(seed, (long) run << 36 | (long) use.ordinal() << 32 | index);
  }
}
