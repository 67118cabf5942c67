package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Order;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The orders that a broadcaster has heard and not yet carried out. They wait here just after it
 * connects, until it has also heard where the run stands.
 */
final class OrderQueue {
  private static final Logger LOG = LoggerFactory.getLogger(OrderQueue.class);

  private final RunTimeline timeline;
  private final TreeSet<Order> waiting =
      new TreeSet<>((one, other) -> one.supersedes(other) ? 1 : other.supersedes(one) ? -1 : 0);
  private @Nullable Order numberedHere;
  private @Nullable Order lastIgnored;
  private @Nullable String problem;

  OrderQueue(RunTimeline timeline) {
    this.timeline = timeline;
  }

  /**
   * Queues an order if it is newer than all before it. A stop or a pause with no number is given
   * one, from the time of day.
   */
  void add(Order given, long wallMillis) {
    Order newest = newest();
    if (given.number() == 0 && given.verb().holds()) {
      if (newest != null && newest.verb().compareTo(given.verb()) <= 0) return;
      long above = newest == null ? 1 : newest.number() + 1;
      numberedHere = new Order(given.verb(), Math.max(above, wallMillis));
      waiting.add(numberedHere);
    } else if (given.number() != 0 && given.supersedes(newest)) {
      waiting.add(given);
    } else if (!given.equals(newest) && !given.equals(lastIgnored)) {
      lastIgnored = given;
      if (given.number() == 0) LOG.warn("Ignoring an order to start, because it has no number.");
      else LOG.warn("Ignoring the order \"{}\", because \"{}\" is newer.", given, newest);
    }
  }

  /** Queues a stop or a pause from the disk, before any newer order that the broker had. */
  void addSaved(Order saved) {
    if (saved.supersedes(timeline.order)) waiting.add(saved);
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Whether the first order that waits is one to start. */
  boolean beginsWithStart() {
    return !waiting.isEmpty() && !waiting.first().verb().holds();
  }

  /** Carries out those that no checkpoint has superseded meanwhile. */
  void carryOut() {
    // A checkpoint may have brought a start with a greater number than the one that was made up.
    if (numberedHere != null && !waiting.isEmpty() && waiting.last().equals(numberedHere)) {
      add(new Order(numberedHere.verb(), 0), 0);
    }
    for (Order next = waiting.pollFirst(); next != null; next = waiting.pollFirst()) {
      if (!next.supersedes(timeline.order)) continue;
      problem =
          timeline.obey(next)
              ? null
              : "the last order resumes a run of which neither broker nor disk has a record";
    }
  }

  /** Why the run is stopped, if no order said to stop it. */
  @Nullable String problem() {
    return timeline.phase == RunPhase.STOPPED ? problem : null;
  }

  private @Nullable Order newest() {
    Order last = waiting.isEmpty() ? null : waiting.last();
    return last != null && last.supersedes(timeline.order) ? last : timeline.order;
  }
}
