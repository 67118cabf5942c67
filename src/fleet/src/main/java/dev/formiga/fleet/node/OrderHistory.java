package dev.formiga.fleet.node;

import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import org.jspecify.annotations.Nullable;

/** What an operator has heard of a fleet's orders, from which the next order is composed. */
public final class OrderHistory {
  private @Nullable Order lastHeard;
  private @Nullable Order newest;
  private @Nullable Checkpoint checkpoint;

  public void add(Order order) {
    lastHeard = order;
    if (order.supersedes(newest)) newest = order;
  }

  public void add(Checkpoint heard) {
    checkpoint = heard;
    if (heard.order() != null && heard.order().supersedes(newest)) newest = heard.order();
  }

  /** Whether it has heard both an order and a checkpoint, which is all that a broker retains. */
  boolean isComplete() {
    return lastHeard != null && checkpoint != null;
  }

  @Nullable Order newest() {
    return newest;
  }

  /**
   * The order that does what the operator wants, with a number above all that were heard. It
   * replaces the one that the broker retains, so it must not lose what that one says.
   */
  public Order next(Verb wanted, long minNumber) {
    long number = Math.max(minNumber, newest == null ? 1 : newest.number() + 1);
    Order last = lastHeard != null && lastHeard.number() == 0 ? lastHeard : newest;
    boolean stopped = last != null && last.verb() == Verb.STOP;
    if (wanted == Verb.PAUSE && stopped) return new Order(Verb.STOP, number);
    if (wanted != Verb.START) return new Order(wanted, number);
    if (stopped) return new Order(Verb.RESTART, number);
    if (last != null && isWaitingToBeginARun(last)) return new Order(last.verb(), number);
    boolean resumes = checkpoint != null && !checkpoint.phase().isOver();
    return new Order(Verb.START, number, checkpoint != null && resumes ? checkpoint.run() : null);
  }

  private boolean isWaitingToBeginARun(Order order) {
    return !order.verb().holds()
        && order.resumes() == null
        && order.number() > 0
        && order.supersedes(checkpoint == null ? null : checkpoint.order());
  }
}
