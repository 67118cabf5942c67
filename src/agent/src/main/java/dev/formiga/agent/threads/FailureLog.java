package dev.formiga.agent.threads;

import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the failures of a duty cycle. One that comes at every step is logged every ten seconds. */
public final class FailureLog implements Consumer<Throwable> {
  private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);
  private static final long INTERVAL = 10_000_000_000L;

  private final String name;
  private volatile long logged = System.nanoTime() - INTERVAL;

  public FailureLog(String name) {
    this.name = name;
  }

  @Override
  public void accept(Throwable failure) {
    long now = System.nanoTime();
    if (now - logged < INTERVAL) return;
    logged = now;
    LOG.error("A step of {} failed.", name, failure);
  }
}
