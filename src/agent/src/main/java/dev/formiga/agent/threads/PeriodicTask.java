package dev.formiga.agent.threads;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a task on a daemon thread of its own, so that the task cannot delay frames. */
public final class PeriodicTask implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);

  private final ScheduledExecutorService executor;

  /** Starts the task, with the same delay before each run. */
  public PeriodicTask(String name, long delayMillis, Runnable work) {
    this(name, delayMillis, delayMillis, work);
  }

  /** Starts the task, with a separate delay before its first run. */
  public PeriodicTask(String name, long firstDelayMillis, long delayMillis, Runnable work) {
    executor =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread thread = new Thread(task, name);
              thread.setDaemon(true);
              return thread;
            });
    Runnable guarded =
        () -> {
          try {
            work.run();
          } catch (RuntimeException e) { // Otherwise the executor would never run the task again.
            LOG.error("{} failed.", name, e);
          }
        };
    var unused =
        executor.scheduleWithFixedDelay(
            guarded, firstDelayMillis, delayMillis, TimeUnit.MILLISECONDS);
  }

  /** Interrupts the run under way, and starts no more. */
  @Override
  public void close() {
    executor.shutdownNow();
  }
}
