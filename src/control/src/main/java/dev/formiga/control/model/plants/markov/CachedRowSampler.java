package dev.formiga.control.model.plants.markov;

import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Draws from long rows by binary search. It keeps each row's running sums once it has used them.
 */
final class CachedRowSampler implements Kernel.TransitionSampler {
  private final Kernel kernel;

  /** Indexed by pair, and shared between threads. Threads that race only repeat the work. */
  private final @Nullable CachedRow[] cache;

  private final Row row = new Row();
  private int pair;
  private int entry;

  private static final class CachedRow {
    final int[] next;
    final CategoricalSampler entries;

    CachedRow(Row row) {
      next = row.indices();
      entries = new CategoricalSampler(row.values());
    }
  }

  private CachedRowSampler(Kernel kernel, @Nullable CachedRow[] cache) {
    this.kernel = kernel;
    this.cache = cache;
  }

  /** Makes samplers that share one cache. They are alike at every step. */
  static IntFunction<Kernel.TransitionSampler> sharingCache(Kernel kernel) {
    @Nullable CachedRow[] cache = new CachedRow[kernel.states() * kernel.actions()];
    return t -> new CachedRowSampler(kernel, cache);
  }

  @Override
  public int draw(int state, int action, RandomGenerator random) {
    pair = action * kernel.states() + state;
    CachedRow cached = cache[pair];
    if (cached == null) {
      kernel.row(state, action, row);
      cached = new CachedRow(row);
      cache[pair] = cached;
    }
    entry = cached.entries.draw(random);
    return cached.next[entry];
  }

  @Override
  public double probability() {
    kernel.row(pair % kernel.states(), pair / kernel.states(), row);
    return row.value(entry);
  }
}
