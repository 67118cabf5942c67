package dev.formiga.runtime.wire;

/**
 * Follows one broadcaster at a time, and lets each of its frames through once, in order and on
 * time. Another takes its place by outranking it, or once it has been silent for the timeout. Times
 * are nanoseconds on any steady clock.
 */
public final class Gate {
  private static final int TIMEOUT_PERIODS = 3;
  private static final long LEAST_TIMEOUT = 100_000_000;

  private final Latency latency = new Latency();
  private final Frame last = new Frame();
  private final long timeout;
  private boolean following;
  private long heard;
  private long actedStep = -1;
  private boolean hasFormerRun;
  private int formerRun;
  private int formerSequence;

  /** A gate with the given timeout, or 0 for three periods and at least 100 ms. */
  public Gate(long timeout) {
    this.timeout = timeout;
  }

  /** The usual timeout at a period: three periods, and at least 100 ms. */
  public static long defaultTimeout(long period) {
    return Math.max(TIMEOUT_PERIODS * period, LEAST_TIMEOUT);
  }

  /** How long an agent goes without a fresh frame before it goes safe. */
  public long timeout(long period) {
    return timeout > 0 ? timeout : defaultTimeout(period);
  }

  /** How late a frame may be: one period, or more where the timeout is longer than three. */
  public long tolerance(long period) {
    return Math.max(period, timeout(period) - 2 * period);
  }

  /** When the last fresh or late frame would have come, had nothing held it up. */
  public long due() {
    return latency.due();
  }

  /** Whether no broadcaster has been heard for the timeout. */
  public boolean isSilent(long now) {
    return !following || now - heard >= timeout(last.period());
  }

  /** Judges a well-formed frame that has just arrived: fresh, repeated, rival or late. */
  public Verdict admit(Frame frame, long now) {
    boolean sameSender = following && frame.sender() == last.sender();
    boolean sameRun = following && frame.run() == last.run();
    int periods = frame.sequence() - last.sequence();
    if (sameSender && periods == 0 && frame.kind().isIdle() && !last.kind().isIdle()) {
      last.copyFrom(frame); // a stop does not wait for the next period
      return Verdict.FRESH;
    }
    if ((sameSender || sameRun) ? periods <= 0 : isOfFormerRun(frame)) return Verdict.REPEATED;
    if (!sameSender && !isSilent(now) && !frame.outranks(last.term(), last.sender())) {
      return Verdict.RIVAL;
    }
    boolean onTime = true;
    if ((sameSender || sameRun) && frame.period() == last.period()) {
      onTime = latency.isOnTime(periods, frame.period(), now, tolerance(frame.period()));
    } else {
      latency.reset(now);
    }
    follow(frame, sameRun, now);
    if (!onTime) return Verdict.LATE;
    if (frame.kind().isIdle()) return Verdict.FRESH;
    if (frame.step() <= actedStep) return Verdict.REPEATED;
    actedStep = frame.step();
    return Verdict.FRESH;
  }

  private boolean isOfFormerRun(Frame frame) {
    return hasFormerRun && frame.run() == formerRun && frame.sequence() - formerSequence <= 0;
  }

  private void follow(Frame frame, boolean sameRun, long now) {
    if (!sameRun) {
      hasFormerRun = following;
      formerRun = last.run();
      formerSequence = last.sequence();
      actedStep = -1;
    }
    last.copyFrom(frame);
    following = true;
    heard = now;
  }
}
