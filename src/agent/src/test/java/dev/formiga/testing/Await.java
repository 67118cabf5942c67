package dev.formiga.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what other threads and processes do, for long enough on a busy machine. */
public final class Await {
  public static final Duration PATIENCE = Duration.ofSeconds(40);

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - end < 0, "still waiting until " + what);
      LockSupport.parkNanos(5_000_000);
    }
  }
}
