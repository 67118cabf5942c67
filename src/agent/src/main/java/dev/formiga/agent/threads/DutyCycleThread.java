package dev.formiga.agent.threads;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Runs a duty cycle on a thread of its own, whenever the cycle is due or the thread is woken. */
public final class DutyCycleThread implements AutoCloseable {
  private static final long RETRY_DELAY = 100_000_000;
  private static final long CLOSE_MILLIS = 3000;

  private final Thread thread;
  private final LongSupplier cycle;
  private final Runnable onExit;
  private final FailureLog failures;
  private volatile boolean closed;
  private volatile boolean woken; // The cycle may park, and so use up the permit.

  /**
   * Creates the thread, which waits for {@link #start}.
   *
   * @param cycle does what is due, and returns the nanoseconds until more will be
   * @param onExit runs on the thread as it ends, for whatever reason
   */
  public DutyCycleThread(String name, LongSupplier cycle, Runnable onExit) {
    this.thread = new Thread(this::run, name);
    this.cycle = cycle;
    this.onExit = onExit;
    this.failures = new FailureLog(name);
  }

  /** Starts the thread, which keeps the JVM alive until it is closed. */
  public void start() {
    thread.setDaemon(false);
    thread.start();
  }

  /** Makes the cycle run as soon as it can. */
  public void wake() {
    woken = true;
    LockSupport.unpark(thread);
  }

  /** Whether it has started, and neither been closed nor died of an {@link Error}. */
  public boolean isAlive() {
    return thread.isAlive();
  }

  /** Tells the thread to end after the cycle under way, and does not wait for that. */
  public void end() {
    closed = true;
    wake();
  }

  /** Whether it has been told to end. */
  public boolean isEnding() {
    return closed;
  }

  /** Ends the thread, and waits up to three seconds for that, even if interrupted. */
  @Override
  public void close() {
    end();
    boolean interrupted = Thread.interrupted();
    try {
      if (Thread.currentThread() != thread) thread.join(CLOSE_MILLIS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) Thread.currentThread().interrupt();
  }

  private void run() {
    try {
      while (!closed) {
        woken = false;
        long wait = runCycle();
        if (!woken) LockSupport.parkNanos(wait);
      }
    } finally {
      onExit.run();
    }
  }

  private long runCycle() {
    try {
      return cycle.getAsLong();
    } catch (RuntimeException e) {
      failures.accept(e);
      return RETRY_DELAY;
    }
  }
}
