package dev.formiga.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The life of a command that stays until SIGTERM or Ctrl-C. Open it before anything else in a
 * try-with-resources: the JVM then exits only once the rest is closed, and with status 0.
 */
final class Lifetime implements AutoCloseable {
  private static final long CLEAN_UP_SECONDS = 8;

  private final CountDownLatch signalled = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook = new Thread(this::onSignal, "formiga-shutdown");

  Lifetime() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Waits a while, and says whether to go on. An interrupt counts as a signal. */
  boolean continuesAfter(long millis) {
    try {
      return !signalled.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }

  /** Waits for the signal. */
  void await() {
    boolean lives = true;
    while (lives) lives = continuesAfter(Long.MAX_VALUE);
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException expected) {
      // the hook is running
    }
  }

  private void onSignal() {
    signalled.countDown();
    try {
      if (closed.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS)) Runtime.getRuntime().halt(0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
