package dev.formiga.cli.lines;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The action lines that their consumer has not been given yet. A consumer that keeps up gets every
 * line, in order. For one that falls behind, only each agent's newest line is kept, so the backlog
 * never outgrows the number of agents. Any thread may call it.
 */
final class ActionBacklog {
  private record Batch(String lines, long time) {}

  private final LongSupplier clock;
  private final LongSupplier maxWait;
  private final Deque<Batch> queue = new ArrayDeque<>();
  private final Map<String, String> newestByAgent = new LinkedHashMap<>();
  private final Set<String> toldToBeSafe = new HashSet<>();
  private boolean hasNewSafeLine;

  /**
   * Creates a backlog in which a superseded line may wait for at most {@code maxWait} nanoseconds.
   */
  ActionBacklog(LongSupplier clock, LongSupplier maxWait) {
    this.clock = clock;
    this.maxWait = maxWait;
  }

  /** Adds whole lines. */
  synchronized void add(String lines) {
    queue.add(new Batch(lines, clock.getAsLong()));
    hasNewSafeLine |= ActionLines.hasSafeLine(lines);
    if (isBehind()) keepOnlyNewest();
  }

  /** Takes the next batch of lines for a consumer that has read all before, or "" for none. */
  synchronized String take() {
    toldToBeSafe.clear();
    if (isBehind()) keepOnlyNewest();
    String lines = queue.isEmpty() ? takeNewest() : queue.remove().lines;
    if (isEmpty()) hasNewSafeLine = false;
    return lines;
  }

  private String takeNewest() {
    StringBuilder lines = new StringBuilder();
    Iterator<String> newest = newestByAgent.values().iterator();
    while (newest.hasNext() && lines.length() < ActionLines.BATCH) {
      lines.append(newest.next()).append('\n');
      newest.remove();
    }
    return lines.toString();
  }

  /**
   * Takes the safe lines, which do not wait for the consumer to catch up. Until it does, each agent
   * gets one, since a nominal safe action is drawn anew at every step.
   */
  synchronized String takeSafe() {
    if (!hasNewSafeLine) return "";
    hasNewSafeLine = false;
    keepOnlyNewest();
    StringBuilder lines = new StringBuilder();
    Iterator<String> newest = newestByAgent.values().iterator();
    while (newest.hasNext()) {
      String line = newest.next();
      if (!ActionLines.hasSafeLine(line) || !toldToBeSafe.add(ActionLines.agentOf(line))) continue;
      lines.append(line).append('\n');
      newest.remove();
    }
    return lines.toString();
  }

  synchronized boolean isEmpty() {
    return queue.isEmpty() && newestByAgent.isEmpty();
  }

  private boolean isBehind() {
    if (!newestByAgent.isEmpty()) return true;
    return !queue.isEmpty() && clock.getAsLong() - queue.element().time > maxWait.getAsLong();
  }

  private void keepOnlyNewest() {
    while (!queue.isEmpty()) {
      queue
          .remove()
          .lines
          .lines()
          .forEach(line -> newestByAgent.put(ActionLines.agentOf(line), line));
    }
  }
}
