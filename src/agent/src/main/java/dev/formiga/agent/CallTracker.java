package dev.formiga.agent;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the one call of the user's code that is under way, so that a second thread can see that it
 * is stuck, and can work on the agents while it is. The stuck thread cannot get past {@link #end}
 * until that work is done, so the two never run the agents' code at once.
 */
final class CallTracker {
  /** The number of the call under way, its negative while another thread works, or 0 for none. */
  private final AtomicLong current = new AtomicLong();

  private long count;
  private @Nullable Object callee;
  private boolean secondThreadActive;

  /** Notes that a call begins. Give the result to {@link #end}. */
  boolean begin(Object target) {
    if (secondThreadActive) return false; // The second thread's own calls are not tracked.
    callee = target;
    current.setRelease(++count);
    return true;
  }

  /** Notes that the call has returned, and waits for any work that began meanwhile. */
  void end(boolean tracked) {
    if (!tracked || current.getAndSet(0) > 0) return;
    synchronized (this) {
      callee = null;
    }
  }

  /** A number that identifies the call under way, or 0 between calls. Any thread may ask. */
  long current() {
    return Math.abs(current.get());
  }

  /**
   * Runs some work if the given call is still under way. The work receives the object that is being
   * called.
   */
  synchronized void runWhileStuck(long call, Consumer<@Nullable Object> work) {
    if (!current.compareAndSet(call, -call)) return;
    secondThreadActive = true;
    try {
      work.accept(callee);
    } finally {
      secondThreadActive = false;
      current.compareAndSet(-call, call);
    }
  }
}
