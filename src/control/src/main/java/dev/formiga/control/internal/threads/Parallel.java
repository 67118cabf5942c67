package dev.formiga.control.internal.threads;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool of threads that runs independent pieces of work. Results must not depend on which thread
 * runs which piece. The static methods use the calling thread's pool, which has every core unless
 * {@link #call} says otherwise.
 *
 * <p>A step of a recursion can take less time than waking a thread, so a helper thread spins
 * briefly for the next job. A pool shares out one job at a time; a nested one runs in its caller.
 */
public final class Parallel {
  private static final long LINGER_NANOS = 200_000;
  private static final Parallel ALL_CORES =
      new Parallel(Runtime.getRuntime().availableProcessors());
  private static final ThreadLocal<Parallel> CURRENT = ThreadLocal.withInitial(() -> ALL_CORES);
  private static final Executor HELPER_THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "formiga-worker");
            thread.setDaemon(true);
            return thread;
          });

  private final int size;
  private final AtomicReference<@Nullable Job> shared = new AtomicReference<>();
  private final AtomicInteger helpers = new AtomicInteger();

  /** A pool of so many threads, counting the one that hands it a job. */
  public Parallel(int size) {
    this.size = size;
  }

  /** Does some work with this as the calling thread's pool. */
  public <T> T call(Supplier<T> work) {
    Parallel before = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(before);
    }
  }

  /** Work on the indices from {@code from} up to {@code to}. */
  public interface Range {
    /** Does the work. */
    void run(int from, int to);
  }

  /** The number of threads that may run at once. */
  public static int threads() {
    return CURRENT.get().size;
  }

  /** Runs pieces 0 to {@code count − 1}. If any fail, it throws the failure of the first. */
  public static void forEach(int count, IntConsumer piece) {
    CURRENT.get().run(count, piece);
  }

  private void run(int count, IntConsumer piece) {
    Job job = count > 1 && size > 1 ? new Job(count, piece) : null;
    if (job == null || !shared.compareAndSet(null, job)) {
      for (int i = 0; i < count; i++) piece.accept(i);
      return;
    }
    try {
      while (helpers.get() < Math.min(size, count) - 1) {
        helpers.incrementAndGet();
        HELPER_THREADS.execute(this::help);
      }
      job.work();
      job.await();
    } finally {
      shared.set(null);
    }
  }

  /**
   * Cuts 0 to {@code count} into ranges of {@code size}, the last perhaps shorter, and runs them.
   */
  public static void ranges(int count, int size, Range range) {
    int pieces = (int) ((count + (long) size - 1) / size);
    forEach(pieces, piece -> range.run(piece * size, (int) Math.min(count, (piece + 1L) * size)));
  }

  private void help() {
    CURRENT.set(this);
    for (long busy = System.nanoTime(); System.nanoTime() - busy < LINGER_NANOS; ) {
      if (workOnShared()) busy = System.nanoTime();
      else Thread.onSpinWait();
    }
    helpers.decrementAndGet();
    workOnShared(); // A job may have counted on this helper just before it left.
  }

  private boolean workOnShared() {
    Job job = shared.get();
    return job != null && job.work();
  }

  private static final class Job {
    private final int count;
    private final IntConsumer piece;
    private final Thread caller = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger done = new AtomicInteger();
    private volatile int failedPiece = Integer.MAX_VALUE;
    private volatile @Nullable Throwable failure;

    Job(int count, IntConsumer piece) {
      this.count = count;
      this.piece = piece;
    }

    /** Runs pieces until none is left to start. Returns whether there were any. */
    boolean work() {
      if (next.get() >= count) return false;
      for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
        try {
          if (i < failedPiece) piece.accept(i);
        } catch (RuntimeException | Error e) {
          fail(i, e);
        }
        if (done.incrementAndGet() == count) LockSupport.unpark(caller);
      }
      return true;
    }

    private synchronized void fail(int i, Throwable e) {
      if (i > failedPiece) return;
      failedPiece = i;
      failure = e;
    }

    void await() {
      for (long start = System.nanoTime(); done.get() < count; ) {
        if (System.nanoTime() - start < LINGER_NANOS) Thread.onSpinWait();
        else LockSupport.park(this);
      }
      Throwable thrown = failure;
      if (thrown instanceof RuntimeException e) throw e;
      if (thrown instanceof Error e) throw e;
    }
  }
}
