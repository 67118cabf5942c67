package dev.formiga.agent;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread for a duty cycle that owns none. It runs the cycle when that is due, and when woken. */
public final class Pump implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pump.class);
  private static final long AFTER_FAILURE = 100_000_000;
  private static final long BETWEEN_COMPLAINTS = 10_000_000_000L;
  private static final long CLOSE_MILLIS = 3000;

  private final Thread thread;
  private final LongSupplier cycle;
  private final Runnable last;
  private volatile boolean closed;
  private volatile boolean woken; // the cycle may use up the thread's permit by parking itself
  private volatile long complained = System.nanoTime() - BETWEEN_COMPLAINTS;

  /**
   * A pump that waits for {@link #start}.
   *
   * @param cycle does what is due, and returns the nanoseconds until more will be
   * @param last runs on the thread as it ends, for whatever reason
   */
  public Pump(String name, LongSupplier cycle, Runnable last) {
    this.thread = new Thread(this::run, name);
    this.cycle = cycle;
    this.last = last;
  }

  /** Starts the thread, which keeps the JVM alive until it is closed. */
  public void start() {
    thread.setDaemon(false);
    thread.start();
  }

  /** Has the cycle run as soon as it can. */
  public void wake() {
    woken = true;
    LockSupport.unpark(thread);
  }

  /** Whether it has started, and neither been closed nor died of an {@link Error}. */
  public boolean isAlive() {
    return thread.isAlive();
  }

  /** Logs a failure, from the cycle. One that comes at every step is logged every ten seconds. */
  void complain(RuntimeException failure) {
    long now = System.nanoTime();
    if (now - complained < BETWEEN_COMPLAINTS) return;
    complained = now;
    LOG.error("A step of {} failed.", thread.getName(), failure);
  }

  /** Ends the thread, and waits up to three seconds for that, even if interrupted. */
  @Override
  public void close() {
    closed = true;
    wake();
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
        long wait = once();
        if (!woken) LockSupport.parkNanos(wait);
      }
    } finally {
      last.run();
    }
  }

  private long once() {
    try {
      return cycle.getAsLong();
    } catch (RuntimeException e) {
      complain(e);
      return AFTER_FAILURE;
    }
  }
}
