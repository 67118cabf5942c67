package dev.formiga.fleet.gateway;

import dev.formiga.control.wiring.WiredInput;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.fleet.gateway.CommandChannel.ChannelTiming;

/**
 * What all of a gateway's devices have in common at one moment. Times are in nanoseconds.
 *
 * @param period the length of a step, or 0 if it is not known yet
 * @param timeout how long an agent trusts a frame or a state
 */
record DeviceContext(Wiring wiring, WiredController wired, long now, long period, long timeout) {
  private static final long MIN_RETRY = 1_000_000_000L;
  private static final long MAX_RETRY = 10_000_000_000L;

  /** How long an input's value is believed. */
  long stale(WiredInput input) {
    return input.stale() > 0 ? nanos(input.stale()) : timeout;
  }

  /** How long a device that was switched by hand is left alone. */
  long manual() {
    return nanos(wiring.manual());
  }

  /** The times for one variable of the action. */
  ChannelTiming timing(int variable) {
    long retry =
        wiring.retry() > 0
            ? nanos(wiring.retry())
            : Math.max(MIN_RETRY, Math.min(MAX_RETRY, 2 * period));
    return new ChannelTiming(
        retry, wired.isConfirmed(variable), nanos(wired.encoders.get(variable).output().timer()));
  }

  private static long nanos(double seconds) {
    return Math.round(seconds * 1e9);
  }
}
