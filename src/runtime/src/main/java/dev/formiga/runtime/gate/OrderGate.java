package dev.formiga.runtime.gate;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an agent that hears orders from acting after a stop, a pause or the end of a run, until a
 * newer start. It does so even if the broker and the broadcaster have both forgotten.
 */
public final class OrderGate {
  private @Nullable Order newest;

  /** The kind of the frame that ended a run since the newest order, if one did. */
  private Frame.@Nullable Kind ending;

  /** Whether the run that the newest order names has ended, so that the order is used up. */
  private boolean orderedRunEnded;

  private int run;

  /**
   * Takes an order, and returns false if it is ignored: it is older than the newest, or is a start
   * with no number. A stop or a pause with no number counts as new.
   */
  public boolean take(Order order) {
    if (order.number() == 0) {
      if (!order.verb().holds()) return false;
      Order numbered = new Order(order.verb(), newest == null ? 0 : newest.number());
      if (numbered.supersedes(newest)) newest = numbered;
      return true;
    }
    if (!order.supersedes(newest)) return order.equals(newest);
    newest = order;
    ending = null;
    orderedRunEnded = false;
    return true;
  }

  /** Takes a fresh frame. */
  public void take(Frame frame) {
    run = frame.run();
    if (!frame.kind().endsRun()) return;
    ending = frame.kind();
    orderedRunEnded |= newest != null && run == newest.run();
  }

  /**
   * Why the last frame may not be acted on, as the kind of frame that a broadcaster would send for
   * it: stopped, paused or finished. It is null if the frame may be acted on.
   */
  public Frame.@Nullable Kind idleKind() {
    if (newest == null) return ending;
    return switch (newest.verb()) {
      case STOP -> Frame.Kind.STOPPED;
      case PAUSE -> Frame.Kind.PAUSED;
      case START, RESTART -> run == newest.run() && !orderedRunEnded ? null : ending;
    };
  }
}
