package dev.formiga.runtime.gate;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;

/**
 * Follows one broadcaster at a time, and lets each of its frames through once, in order and on
 * time. Another takes its place by outranking it, or once it has been silent for the timeout. Times
 * are nanoseconds on any steady clock.
 */
public final class FrameGate {
  private static final int TIMEOUT_PERIODS = 3;
  private static final long MIN_TIMEOUT = 100_000_000;

  private final DelayEstimator delays = new DelayEstimator();
  private final long timeout;
  private boolean following;

  // These describe the last frame that was followed.
  private int run;
  private int term;
  private int sender;
  private int sequence;
  private long lastPeriod;
  private boolean lastWasIdle;
  private long lastArrival;

  private long roundTrip;
  private long actedPosition = Long.MIN_VALUE;
  private boolean hasFormerRun;
  private int formerRun;
  private int formerSequence;

  /** A gate with the given timeout, or 0 for three periods and at least 100 ms. */
  public FrameGate(long timeout) {
    this.timeout = timeout;
  }

  /** The usual timeout at a period: three periods, and at least 100 ms. */
  public static long defaultTimeout(long period) {
    return Math.max(TIMEOUT_PERIODS * period, MIN_TIMEOUT);
  }

  /** How long an agent goes without a fresh frame before it goes safe. */
  public long timeout(long period) {
    return timeout > 0 ? timeout : defaultTimeout(period);
  }

  /** How late a frame may be: one period, or more where the timeout is longer than three. */
  public long tolerance(long period) {
    return Math.max(period, timeout(period) - 2 * period);
  }

  /**
   * The longest round trip to the broker over which frames are trusted: the timeout less a period,
   * so that no action is older than the timeout when the next replaces it.
   */
  public long maxRoundTrip(long period) {
    return Math.max(period, timeout(period) - period);
  }

  /**
   * Takes the latest round trip to the broker, which bounds the delay of the frames that follow.
   */
  public void roundTrip(long nanos) {
    roundTrip = nanos;
  }

  /** When the last fresh or late frame would have come, had nothing held it up. */
  public long due() {
    return delays.delay() == 0 ? lastArrival : lastArrival - (long) (delays.delay() * lastPeriod);
  }

  /** Whether no broadcaster has been heard for the timeout. */
  public boolean isSilent(long now) {
    return !following || now - lastArrival >= timeout(lastPeriod);
  }

  /** Says whether a well-formed frame that has just arrived is fresh, repeated, rival or late. */
  public FrameVerdict admit(Frame frame, long now) {
    return admit(frame, frame.step(), now);
  }

  /**
   * Admits a frame of a run whose plans may count their steps from different starts.
   *
   * @param position a number for the frame's step that grows through the whole run
   */
  public FrameVerdict admit(Frame frame, long position, long now) {
    boolean sameSender = following && frame.sender() == sender;
    boolean sameRun = following && frame.run() == run;
    int periods = frame.sequence() - sequence;
    if (sameSender && periods == 0 && frame.kind().isIdle() && !lastWasIdle) {
      remember(frame); // A stop does not wait for the next period.
      return FrameVerdict.FRESH;
    }
    if ((sameSender || sameRun) ? periods <= 0 : isOfFormerRun(frame)) return FrameVerdict.REPEATED;
    if (!sameSender && !isSilent(now) && !frame.outranks(term, sender)) {
      return FrameVerdict.RIVAL;
    }
    long period = frame.period();
    boolean slowLink = roundTrip > maxRoundTrip(period);
    boolean onTime = true;
    if ((sameSender || sameRun) && period == lastPeriod) {
      float passed = (float) (now - lastArrival) / period;
      float tolerance = (float) tolerance(period) / period;
      onTime = delays.isOnTime((float) periods, passed, tolerance, slowLink, !sameSender);
    } else {
      delays.reset();
    }
    follow(frame, sameRun, now);
    if (!onTime || slowLink) return FrameVerdict.LATE;
    if (lastWasIdle) return FrameVerdict.FRESH;
    if (position <= actedPosition) return FrameVerdict.REPEATED;
    actedPosition = position;
    return FrameVerdict.FRESH;
  }

  private void remember(Frame frame) {
    run = frame.run();
    term = frame.term();
    sender = frame.sender();
    sequence = frame.sequence();
    lastPeriod = frame.period();
    Frame.Kind kind = frame.kind();
    lastWasIdle = kind.isIdle();
    // A run that was stopped or has finished never has another step to act on.
    if (kind.endsRun()) actedPosition = Long.MAX_VALUE;
  }

  private boolean isOfFormerRun(Frame frame) {
    return hasFormerRun && frame.run() == formerRun && frame.sequence() - formerSequence <= 0;
  }

  private void follow(Frame frame, boolean sameRun, long now) {
    if (!sameRun) {
      hasFormerRun = following;
      formerRun = run;
      formerSequence = sequence;
      actedPosition = Long.MIN_VALUE;
    }
    remember(frame);
    following = true;
    lastArrival = now;
  }
}
