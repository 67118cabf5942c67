package dev.formiga.control.internal.threads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void everyPieceRunsOnceEvenWhenJobsNest() {
    AtomicIntegerArray runs = new AtomicIntegerArray(70);
    for (int job = 0; job < 2000; job++) {
      Parallel.ranges(
          70, 8, (from, to) -> Parallel.forEach(to - from, i -> runs.incrementAndGet(from + i)));
    }
    for (int i = 0; i < 70; i++) assertEquals(2000, runs.get(i));
  }

  @Test
  void theFirstFailureIsThrownWhoeverRanIt() {
    for (int job = 0; job < 500; job++) {
      Exception thrown =
          assertThrows(
              IllegalStateException.class,
              () ->
                  Parallel.forEach(
                      50,
                      i -> {
                        if (i >= 7) throw new IllegalStateException("piece " + i);
                      }));
      assertEquals("piece 7", thrown.getMessage());
    }
  }
}
