package dev.formiga.runtime.gate;

/**
 * Tells how long each frame waited on its way, with no synchronised clocks. Frames leave a whole
 * number of periods apart, so the time between two arrivals shows how the delay has changed:
 *
 * <pre>
 * delay' = max(0, delay + Δarrival − Δsequence·(1 + drift + 1/1024))
 * </pre>
 *
 * Times are in periods. The drift between the two clocks is measured from the quickest frame of
 * each window of at least eight frames. A change of up to 1/16 from one window to the next is
 * drift; a faster one is a change of delay. The 1/1024 covers the error of that measurement, and is
 * left out while frames are late, so that no amount of waiting makes a grown delay acceptable.
 *
 * <p>The C header's gate.h has the same arithmetic. It is in floats, because 64-bit integers would
 * take several kilobytes more of a microcontroller's flash.
 */
final class DelayEstimator {
  private static final float MAX_DRIFT = 1f / 16;
  private static final float DRIFT_ERROR = 1f / 1024;
  private static final int WINDOW_FRAMES = 8;
  private static final int WINDOWS_AVERAGED = 4;

  /** After a gap of this many tolerances the drift may have changed, so any is allowed for. */
  private static final int LONG_GAP = 64;

  private float delay;
  private float periodsSinceNoDelay;
  private boolean late;

  /** Whether the present lateness began with a slow round trip or a change of broadcaster. */
  private boolean mayRealign;

  private float drift;
  private int driftSamples;

  /** How much longer the last frame took than the quickest frame of the window before. */
  private float offset;

  private float leastOffset;
  private float greatestOffset;
  private float periodsSinceLeast;
  private float windowPeriods;
  private int windowFrames;
  private boolean windowHadSlowLink;
  private boolean lastWindowWasSteady;

  /** The periods that the last frame waited. */
  float delay() {
    return delay;
  }

  /** Takes a frame that cannot be compared with earlier ones as not delayed. */
  void reset() {
    delay = 0;
    periodsSinceNoDelay = 0;
    late = false;
    beginWindow(false);
  }

  /**
   * Whether a frame's delay is within the tolerance.
   *
   * @param sent the periods between the last frame and this one, by the sender's count
   * @param passed the periods between their arrivals, by this clock
   * @param slowLink whether the latest round trip to the broker was too long
   * @param newSender whether it is the first frame of a broadcaster that took the run over
   */
  boolean isOnTime(float sent, float passed, float tolerance, boolean slowLink, boolean newSender) {
    float change = passed - sent - sent * drift;
    float allowance = late ? 0 : DRIFT_ERROR;
    if (sent > LONG_GAP * tolerance) {
      allowance = MAX_DRIFT - drift;
      beginWindow(false);
    }
    delay = Math.max(0, delay + change - sent * allowance);
    periodsSinceNoDelay = delay == 0 ? 0 : periodsSinceNoDelay + sent;
    if (!late) mayRealign = slowLink || newSender;
    addToWindow(sent, change, slowLink);
    if (windowFrames == WINDOW_FRAMES && windowPeriods >= WINDOW_FRAMES * tolerance) {
      endWindow(tolerance);
    }
    late = delay > tolerance;
    return !late;
  }

  private void addToWindow(float sent, float change, boolean slowLink) {
    offset += change;
    windowPeriods += sent;
    periodsSinceLeast += sent;
    if (windowFrames == 0 || offset > greatestOffset) greatestOffset = offset;
    if (windowFrames == 0 || offset < leastOffset) {
      leastOffset = offset;
      periodsSinceLeast = 0;
    }
    windowFrames = Math.min(WINDOW_FRAMES, windowFrames + 1);
    windowHadSlowLink |= slowLink;
  }

  private void endWindow(float tolerance) {
    boolean steady = greatestOffset - leastOffset <= tolerance;
    float slope = leastOffset / windowPeriods;
    offset -= leastOffset;
    if (steady && lastWindowWasSteady && Math.abs(drift + slope) <= MAX_DRIFT) correctDrift(slope);
    float leastDelay = Math.max(0, delay - Math.max(0, offset));
    if (leastDelay <= tolerance) delay -= Math.min(leastDelay, tolerance / 2);
    else if (mayRealign && steady && !windowHadSlowLink) delay -= leastDelay;
    beginWindow(steady);
  }

  private void correctDrift(float slope) {
    driftSamples = Math.min(WINDOWS_AVERAGED, driftSamples + 1);
    float correction = slope / driftSamples;
    drift += correction;
    offset -= correction * periodsSinceLeast;
    // Until the first measurement, all of the drift was taken for delay.
    if (driftSamples == 1) delay = Math.max(0, delay - correction * periodsSinceNoDelay);
  }

  private void beginWindow(boolean afterSteadyWindow) {
    lastWindowWasSteady = afterSteadyWindow;
    windowPeriods = 0;
    windowFrames = 0;
    windowHadSlowLink = false;
  }
}
