package dev.formiga.control.compute;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Spreads independent pieces of work over all cores. Results must not depend on who runs which. */
public final class Parallel {
  private Parallel() {}

  /** Work on the indices from {@code from} up to {@code to}. */
  public interface Range {
    /** Does the work. */
    void run(int from, int to);
  }

  /** The number of threads that may run at once. */
  public static int threads() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Runs pieces 0 to {@code count − 1}, and returns when all are done. */
  public static void forEach(int count, IntConsumer piece) {
    if (count == 1 || threads() == 1) {
      for (int i = 0; i < count; i++) piece.accept(i);
    } else {
      IntStream.range(0, count).parallel().forEach(piece);
    }
  }

  /**
   * Cuts 0 to {@code count} into ranges of {@code size}, the last perhaps shorter, and runs them.
   */
  public static void ranges(int count, int size, Range range) {
    int pieces = (int) ((count + (long) size - 1) / size);
    forEach(pieces, piece -> range.run(piece * size, (int) Math.min(count, (piece + 1L) * size)));
  }
}
