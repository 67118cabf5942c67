package dev.formiga.fleet.gateway;

/**
 * Decides when one variable of a device's action is sent, and tells a device that has not obeyed
 * from one that was switched by hand. Times are in nanoseconds, and NaN stands for no value.
 */
final class CommandChannel {
  /** A device that has ignored so many tries counts as disobeying, and is tried less often. */
  private static final int QUICK_TRIES = 3;

  private static final int SLOW_RETRY_FACTOR = 4;

  /** A command is renewed this often within the device's timer, so that one may be lost. */
  private static final int RENEWALS = 3;

  /** A device's clock may run fast, so its timer may have run out after this share of its time. */
  private static final double TIMER_MARGIN = 0.9;

  /** An answer to an earlier command is expected for this long, or for the time to retry. */
  private static final long MAX_ANSWER_DELAY = 60_000_000_000L;

  private double wanted = Double.NaN;
  private double sent = Double.NaN;

  /** Unlike {@link #sent}, it is kept when the device is left alone. */
  private double lastSent = Double.NaN;

  private double reported = Double.NaN;
  private double inForce = Double.NaN;
  private long sentAt;
  private int tries;
  private boolean maybeLost;

  /** Until this time, a report may answer an earlier command or a timer that had run out. */
  private long settledAt;

  /**
   * The times that apply to a channel.
   *
   * @param retry how long the device has to confirm a command
   * @param confirmed whether the device reports this variable at all
   * @param timer how long after a command the device falls back by itself, or 0 if it never does
   */
  record ChannelTiming(long retry, boolean confirmed, long timer) {}

  CommandChannel(long now) {
    settledAt = now;
  }

  /** Sets the value that the device should have. NaN leaves the device alone. */
  void want(double value) {
    wanted = value;
    if (Double.isNaN(value)) forgetCommand();
  }

  /** Makes the next value that is wanted count as a change. */
  void forgetCommand() {
    sent = Double.NaN;
    tries = 0;
  }

  /** Takes the value that was in force before the gateway restarted. */
  void assume(double value) {
    inForce = value;
  }

  /** Notes that the last command may have been lost with a connection. */
  void doubtDelivery() {
    maybeLost = true;
  }

  double wanted() {
    return wanted;
  }

  /** The value that was last commanded or reported, whichever came later. */
  double inForce() {
    return inForce;
  }

  /** Whether a command has been sent, and the device has not been left alone since. */
  boolean isCommanded() {
    return !Double.isNaN(sent);
  }

  /** Whether the wanted value has yet to be sent for the first time. */
  boolean hasUnsentChange() {
    return !Double.isNaN(wanted) && wanted != sent;
  }

  /** Whether the wanted value should be sent now. */
  boolean isDue(long now, ChannelTiming timing) {
    if (hasUnsentChange()) return true;
    if (!isCommanded()) return false;
    long waited = now - sentAt;
    if (timing.timer() > 0 && waited >= timing.timer() / RENEWALS) return true;
    if (!timing.confirmed()) return maybeLost;
    long patience = tries < QUICK_TRIES ? timing.retry() : SLOW_RETRY_FACTOR * timing.retry();
    return reported != sent && (maybeLost || waited >= patience);
  }

  /** Notes that the wanted value has been sent. */
  void onSent(long now, ChannelTiming timing) {
    boolean change = wanted != sent;
    boolean overtakes = !Double.isNaN(lastSent) && wanted != lastSent && reported != lastSent;
    if (overtakes || mayHaveFallenBack(now, timing))
      settledAt = now + Math.max(MAX_ANSWER_DELAY, timing.retry());
    if (change) {
      inForce = wanted;
      tries = 0;
    }
    sent = wanted;
    lastSent = wanted;
    sentAt = now;
    maybeLost = false;
    if (reported != sent) tries = Math.min(QUICK_TRIES, tries + 1);
  }

  /**
   * Takes the device's report, and returns whether it shows a switch by hand: the device had
   * obeyed, and has changed with no command or timer to explain it.
   */
  boolean onReport(double value, long now, ChannelTiming timing) {
    boolean byHand =
        reported == sent
            && value != sent
            && now - settledAt >= 0
            && !mayHaveFallenBack(now, timing);
    reported = value;
    inForce = value;
    if (value == sent) tries = 0;
    return byHand;
  }

  /** Whether the device has left several tries of the present command unconfirmed. */
  boolean isDisobeyed(ChannelTiming timing) {
    return timing.confirmed() && tries == QUICK_TRIES;
  }

  private boolean mayHaveFallenBack(long now, ChannelTiming timing) {
    return isCommanded()
        && timing.timer() > 0
        && (double) (now - sentAt) >= TIMER_MARGIN * (double) timing.timer();
  }
}
