package dev.formiga.agent.mqtt;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;

/**
 * Times the probes of one connection. A broker answers them in order, so each answer belongs to the
 * oldest probe that has none. All times are in nanoseconds.
 */
final class Probes {
  private static final long NONE = Long.MIN_VALUE;

  /** A broker that was held up is taken to make up so many seconds of delay in each second. */
  private static final int CATCH_UP = 4;

  private final LongSupplier clock;
  private final Queue<Long> unanswered = new ArrayDeque<>();
  private volatile long oldest = NONE;
  private volatile long latest;

  /** When the last answered probe was sent, or else when the connection was begun. */
  private long confirmedAt;

  /** When {@link #maxDelay} will have forgotten the delay that there was before that answer. */
  private long drainedAt;

  Probes(LongSupplier clock) {
    this.clock = clock;
    confirmedAt = clock.getAsLong();
    drainedAt = confirmedAt;
  }

  /** Notes that a probe is being sent. */
  synchronized void sent() {
    unanswered.add(clock.getAsLong());
    oldest = unanswered.element();
  }

  /** Notes an answer from the broker. */
  synchronized void answered() {
    if (unanswered.isEmpty()) return;
    long now = clock.getAsLong();
    drainedAt = now + maxDelay() / CATCH_UP;
    confirmedAt = unanswered.remove();
    latest = now - confirmedAt;
    oldest = unanswered.isEmpty() ? NONE : unanswered.element();
  }

  /** How long the oldest unanswered probe has waited, or 0 if there is none. */
  long waited() {
    long since = oldest;
    return since == NONE ? 0 : clock.getAsLong() - since;
  }

  /** Whether every probe has been answered. */
  boolean isIdle() {
    return oldest == NONE;
  }

  /** The latest completed round trip. */
  long latest() {
    return latest;
  }

  /** The latest completed round trip, or the age of an unanswered probe if that is greater. */
  long roundTrip() {
    return Math.max(waited(), latest);
  }

  /**
   * How long a message that arrives now may have waited. It follows the last answer, so the broker
   * sent it after that probe was sent. A broker that was held up answers before it has read all
   * that its other clients sent meanwhile, so a delay fades gradually.
   */
  synchronized long maxDelay() {
    long now = clock.getAsLong();
    return Math.max(now - confirmedAt, CATCH_UP * (drainedAt - now));
  }
}
