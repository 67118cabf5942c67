package dev.formiga.fleet.broadcast;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;

/**
 * A broadcaster's timing.
 *
 * @param rate steps a second, or 0 to take the controller's period
 * @param staleAfter the age at which a reading is stale, or zero for three periods and at least 100
 *     ms
 * @param retainedWait how long to wait after connecting for what the broker has retained
 * @param followsStart whether the time of day gives the steps of a controller that has a start
 */
public record BroadcastTiming(
    double rate, Duration staleAfter, Duration retainedWait, boolean followsStart) {
  /** The {@code retainedWait} that suits a network. A transport in memory needs none. */
  public static final Duration NETWORK_RETAINED_WAIT = Duration.ofMillis(250);

  private static final long MIN_TAKEOVER_DELAY = 15_000_000;
  private static final double RATE_TOLERANCE = 1e-3;

  /** A timing that follows a controller's start, as a real fleet's must. */
  public BroadcastTiming(double rate, Duration staleAfter, Duration retainedWait) {
    this(rate, staleAfter, retainedWait, true);
  }

  /** This timing for a simulated fleet, whose run begins at step 0 whatever the time of day. */
  public BroadcastTiming simulated() {
    return new BroadcastTiming(rate, staleAfter, retainedWait, false);
  }

  /** The usual timing on a network, at a rate, or 0 for the controller's own. */
  public static BroadcastTiming of(double rate) {
    return new BroadcastTiming(rate, Duration.ZERO, NETWORK_RETAINED_WAIT);
  }

  /** How long a standby waits for a frame before it takes over: 1.5 periods, and at least 15 ms. */
  static long takeoverDelay(long period) {
    return Math.max(period + period / 2, MIN_TAKEOVER_DELAY);
  }

  /**
   * Nanoseconds a step, to the microsecond.
   *
   * @throws InputException if neither gives a period, they disagree, or it is out of range
   */
  public long period(Controller controller) {
    double own = controller.schedule().period();
    if (own == 0 && rate == 0) {
      throw new InputException(
          "`rate`",
          "the controller has no period, so the length of a step is unknown",
          "Give `a rate in Hz`, or add period to the scenario and synthesize again");
    }
    if (own > 0 && rate != 0 && !(Math.abs(rate * own - 1) <= RATE_TOLERANCE)) {
      throw new InputException(
          "`rate`",
          Space.format(rate)
              + " Hz disagrees with the controller's period of "
              + Space.format(own)
              + " s",
          "Leave out `rate`, or change period in the scenario and synthesize again");
    }
    double nanos = 1e3 * Math.rint(1e6 * (own > 0 ? own : 1 / rate));
    if (!(nanos >= Frame.MIN_PERIOD && nanos <= Frame.MAX_PERIOD)) {
      throw new InputException(
          own > 0 ? "period" : "`rate`",
          "a live fleet cannot run at this rate",
          "Make a step last between 0.0001 s and an hour");
    }
    return (long) nanos;
  }

  long staleAfter(long period) {
    return staleAfter.isZero() ? FrameGate.defaultTimeout(period) : staleAfter.toNanos();
  }
}
