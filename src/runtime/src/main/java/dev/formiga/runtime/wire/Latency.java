package dev.formiga.runtime.wire;

/**
 * Recognises frames that waited in a queue, with no synchronised clocks. Frames leave a whole
 * number of periods apart, so the quickest one so far says when each later one is due here:
 *
 * <pre>
 * due' = min(arrival, due + Δsequence·period·(1 + 1/1024))
 * </pre>
 *
 * The 1/1024 absorbs drift between the two clocks. A delay that holds steady for ten frames, ten
 * periods and a second is no queue but a longer path, and becomes the new normal.
 */
final class Latency {
  private static final int DRIFT_SHIFT = 10;
  private static final int STEADY_PERIODS = 10;
  private static final long STEADY_NANOS = 1_000_000_000;

  private long due;
  private boolean delayed;
  private long delayedSince;
  private int delayedFrames;
  private long least;
  private long most;

  /** When the last frame would have come, had nothing held it up. */
  long due() {
    return due;
  }

  /** Takes a frame that cannot be compared with earlier ones as on time. */
  void reset(long now) {
    due = now;
    delayed = false;
  }

  /** Whether a frame sent {@code periods} after the last one is within the tolerance. */
  boolean isOnTime(int periods, long period, long now, long tolerance) {
    double gap = (double) periods * period; // a double, which cannot overflow
    long sent = (long) Math.min(gap, 0x1p61);
    due += Math.min(now - due, sent + (sent >> DRIFT_SHIFT));
    long delay = now - due;
    if (delay > tolerance && !isSteady(delay, period, now, tolerance)) return false;
    if (delay > tolerance) due += Math.min(least, delay);
    delayed = false;
    return true;
  }

  private boolean isSteady(long delay, long period, long now, long tolerance) {
    least = Math.min(least, delay);
    most = Math.max(most, delay);
    if (!delayed || most - least > tolerance) {
      delayed = true;
      delayedSince = now;
      delayedFrames = 0;
      least = delay;
      most = delay;
    }
    return ++delayedFrames >= STEADY_PERIODS
        && now - delayedSince >= Math.max(STEADY_NANOS, STEADY_PERIODS * period);
  }
}
