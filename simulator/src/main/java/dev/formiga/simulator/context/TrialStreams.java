package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;

/** The random streams of one class in a trial, which all derive from the trial's seed. */
public record TrialStreams(long seed, int agentClass) {
  /** The classes' seeds lie this far apart, so that no class repeats a trial with a nearby seed. */
  private static final long CLASS_STRIDE = 0x632be59bd9b4e019L;

  /** What a random stream is for. The order decides the seeded results. */
  public enum Use {
    PLANTS,
    AGENTS,
    READINGS,
    BROADCASTER,
    FAULTS,
    COLLISIONS,
    DEPARTURES
  }

  /** Returns a stream that is independent of those with another run, use or index. */
  @SuppressWarnings("EnumOrdinal")
  public Noise noise(int run, Use use, int index) {
    return new Noise(
        seed + CLASS_STRIDE * agentClass, (long) run << 36 | (long) use.ordinal() << 32 | index);
  }
}
