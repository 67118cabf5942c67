package dev.formiga.agent.threads;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does a chore over and over on a daemon thread, well away from the frames. */
public final class PeriodicTask implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);

  private final ScheduledExecutorService executor;

  /** Begins, with a pause of so many milliseconds before each turn. */
  public PeriodicTask(String name, long delayMillis, Runnable work) {
    this(name, delayMillis, delayMillis, work);
  }

  /** The same, with another pause before the first turn. */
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
          } catch (RuntimeException e) { // the executor would never run it again
            LOG.error("{} failed.", name, e);
          }
        };
    var unused =
        executor.scheduleWithFixedDelay(
            guarded, firstDelayMillis, delayMillis, TimeUnit.MILLISECONDS);
  }

  /** Interrupts the turn under way, and starts no more. */
  @Override
  public void close() {
    executor.shutdownNow();
  }
}
