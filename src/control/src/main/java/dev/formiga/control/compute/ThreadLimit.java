package dev.formiga.control.compute;

import dev.formiga.control.internal.threads.Parallel;
import java.util.function.Supplier;

/**
 * Limits the threads that designs, simulations and filters use. Work under one limit never waits
 * for the threads of another, so a planner that is given half of the cores cannot starve a filter.
 * Work under no limit may use every core. Results do not depend on the limit.
 *
 * <pre>{@code
 * Design design = new ThreadLimit(2).call(() -> Synthesizer.synthesize(scenario));
 * }</pre>
 */
public final class ThreadLimit {
  private final Parallel pool;

  /** A limit of so many threads, counting the one that calls. */
  public ThreadLimit(int threads) {
    if (threads < 1) throw new IllegalArgumentException("a limit is at least one thread");
    pool = new Parallel(threads);
  }

  /** Does some work under this limit, and returns its result. */
  public <T> T call(Supplier<T> work) {
    return pool.call(work);
  }
}
