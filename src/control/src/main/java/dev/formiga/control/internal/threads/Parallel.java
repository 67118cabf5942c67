package dev.formiga.control.internal.threads;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Spreads independent pieces of work over all cores. Results must not depend on who runs which.
 *
 * <p>A step of a recursion can take less time than waking a thread, so a helper from the common
 * pool lingers briefly for the next job. One job is shared at a time; a nested one runs in its
 * caller.
 */
public final class Parallel {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final long LINGER_NANOS = 200_000;

  private static final AtomicReference<@Nullable Job> shared = new AtomicReference<>();
  private static final AtomicInteger helpers = new AtomicInteger();

  private Parallel() {}

  /** Work on the indices from {@code from} up to {@code to}. */
  public interface Range {
    /** Does the work. */
    void run(int from, int to);
  }

  /** The number of threads that may run at once. */
  public static int threads() {
    return THREADS;
  }

  /** Runs pieces 0 to {@code count − 1}. If any fail, it throws the failure of the first. */
  public static void forEach(int count, IntConsumer piece) {
    Job job = count > 1 && THREADS > 1 ? new Job(count, piece) : null;
    if (job == null || !shared.compareAndSet(null, job)) {
      for (int i = 0; i < count; i++) piece.accept(i);
      return;
    }
    try {
      while (helpers.get() < Math.min(THREADS, count) - 1) {
        helpers.incrementAndGet();
        ForkJoinPool.commonPool().execute(Parallel::help);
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

  private static void help() {
    for (long busy = System.nanoTime(); System.nanoTime() - busy < LINGER_NANOS; ) {
      if (workOnShared()) busy = System.nanoTime();
      else Thread.onSpinWait();
    }
    helpers.decrementAndGet();
    workOnShared(); // a job may have counted on this helper just before it left
  }

  private static boolean workOnShared() {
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
