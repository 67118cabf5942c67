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

  private final LongSupplier clock;
  private final Queue<Long> unanswered = new ArrayDeque<>();
  private volatile long oldest = NONE;
  private volatile long latest;

  Probes(LongSupplier clock) {
    this.clock = clock;
  }

  /** Notes that a probe is being sent. */
  synchronized void sent() {
    unanswered.add(clock.getAsLong());
    oldest = unanswered.element();
  }

  /** Notes an answer from the broker. */
  synchronized void answered() {
    if (unanswered.isEmpty()) return;
    latest = clock.getAsLong() - unanswered.remove();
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
}
