package dev.formiga.agent;

import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The duty cycle that notices a sensor or an actuator that has not returned for a second. The
 * agents' own watchdogs cannot run then, so it applies each safe action as that falls due.
 */
final class StallWatch implements LongSupplier {
  private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);
  private static final long INTERVAL = 250_000_000;

  /** Checks are counted instead of timed, so that a suspended process is not taken for a stall. */
  private static final int CHECKS_FOR_STALL = 4;

  private final AgentScheduler scheduler;
  private final LongSupplier timeout;
  private long call;
  private long checks;
  private volatile long stalledCall;

  /** Watches a scheduler whose agents have the given timeout, in nanoseconds. */
  StallWatch(AgentScheduler scheduler, LongSupplier timeout) {
    this.scheduler = scheduler;
    this.timeout = timeout;
  }

  /** Whether the call under way has lasted for a second, and for the agents' timeout. */
  boolean isStalled() {
    long stalled = stalledCall;
    return stalled != 0 && stalled == scheduler.calls.current();
  }

  @Override
  public long getAsLong() {
    long now = scheduler.calls.current();
    checks = now != 0 && now == call ? checks + 1 : 0;
    call = now;
    if (checks < CHECKS_FOR_STALL) return INTERVAL;
    boolean newlyStalled = stalledCall != call && checks * INTERVAL >= timeout.getAsLong();
    if (newlyStalled) stalledCall = call;
    scheduler.calls.runWhileStuck(call, scheduler::applySafeActionsDuringStall);
    if (newlyStalled) LOG.warn("A sensor or an actuator does not return, so the agents go safe.");
    return INTERVAL;
  }
}
