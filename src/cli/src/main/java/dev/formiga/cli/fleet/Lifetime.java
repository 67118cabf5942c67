package dev.formiga.cli.fleet;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a command running until SIGTERM or Ctrl-C. Open it before anything else in a
 * try-with-resources: the JVM then exits only once the rest is closed, and with the command's own
 * status.
 */
public final class Lifetime implements AutoCloseable {
  private static final long CLEAN_UP_SECONDS = 8;

  private static volatile boolean shuttingDown;

  private final CountDownLatch signalled = new CountDownLatch(1);
  private final Thread hook = new Thread(this::onSignal, "formiga-shutdown");

  Lifetime() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Ends the JVM with a command's status, also when a signal has begun to shut it down. */
  public static void exit(int status) {
    if (shuttingDown) Runtime.getRuntime().halt(status);
    System.exit(status);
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
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException hookIsRunning) {
      shuttingDown = true;
    }
  }

  private void onSignal() {
    signalled.countDown();
    try {
      TimeUnit.SECONDS.sleep(CLEAN_UP_SECONDS); // The call of exit normally cuts this short.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
