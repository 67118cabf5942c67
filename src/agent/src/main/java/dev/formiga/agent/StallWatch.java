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

  /** Looks are counted instead of timed, so that a suspended process is not taken for a stall. */
  private static final int LOOKS = 4;

  private final AgentScheduler rounds;
  private final LongSupplier timeout;
  private long call;
  private long looks;
  private volatile long stalledCall;

  /** A watch over some rounds, whose agents have that timeout in nanoseconds. */
  StallWatch(AgentScheduler rounds, LongSupplier timeout) {
    this.rounds = rounds;
    this.timeout = timeout;
  }

  /** Whether the call under way has lasted for a second, and for the agents' timeout. */
  boolean isStalled() {
    long stalled = stalledCall;
    return stalled != 0 && stalled == rounds.calls.current();
  }

  @Override
  public long getAsLong() {
    long now = rounds.calls.current();
    looks = now != 0 && now == call ? looks + 1 : 0;
    call = now;
    if (looks < LOOKS) return INTERVAL;
    boolean newlyStalled = stalledCall != call && looks * INTERVAL >= timeout.getAsLong();
    if (newlyStalled) stalledCall = call;
    rounds.calls.interpose(call, rounds::workAround);
    if (newlyStalled) LOG.warn("A sensor or an actuator does not return, so the agents go safe.");
    return INTERVAL;
  }
}
