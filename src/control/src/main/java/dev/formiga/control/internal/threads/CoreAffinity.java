package dev.formiga.control.internal.threads;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;

/**
 * Parallel passes over pieces of data that are visited again and again. Each worker starts on the
 * same share every time, which is still in its core's cache, and then helps the others. Memory that
 * another core has just written is several times slower to read.
 */
public final class CoreAffinity {
  /** Ints between two workers' counters, to keep them in different cache lines. */
  private static final int COUNTER_STRIDE = 32;

  private CoreAffinity() {}

  /** Work on one piece. */
  public interface Task {
    /** Does the work. No two threads have the same worker's number at once. */
    void run(int piece, int worker);
  }

  /** Runs pieces 0 to {@code count − 1} on all the threads that may run. */
  public static void forEach(int count, IntConsumer task) {
    if (count == 1) task.accept(0);
    else forEach(count, Math.min(count, Parallel.threads()), (piece, worker) -> task.accept(piece));
  }

  /** Runs pieces 0 to {@code count − 1} on so many workers. */
  public static void forEach(int count, int workers, Task task) {
    if (workers <= 1) {
      for (int piece = 0; piece < count; piece++) task.run(piece, 0);
      return;
    }
    AtomicIntegerArray taken = new AtomicIntegerArray(workers * COUNTER_STRIDE);
    Parallel.forEach(
        workers,
        worker -> {
          for (int turn = 0; turn < workers; turn++) {
            int share = (worker + turn) % workers;
            int first = (int) ((long) share * count / workers);
            int size = (int) ((share + 1L) * count / workers) - first;
            for (int k = taken.getAndIncrement(share * COUNTER_STRIDE);
                k < size;
                k = taken.getAndIncrement(share * COUNTER_STRIDE)) {
              task.run(first + k, worker);
            }
          }
        });
  }
}
