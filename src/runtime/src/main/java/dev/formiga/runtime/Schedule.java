package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * When a controller's steps happen.
 *
 * @param horizon the number of steps, or {@link #ENDLESS} for a stationary law
 * @param repeats whether step 0 follows the last step
 * @param period seconds a step, or 0 if the scenario does not say
 * @param start the time of step 0, or null if the scenario does not say
 */
public record Schedule(
    int horizon, boolean repeats, double period, @Nullable OffsetDateTime start) {
  /** The horizon of a stationary law. */
  public static final int ENDLESS = 0;

  /** Checks the ranges. */
  public Schedule {
    Decoder.require(
        horizon >= 0 && period >= 0 && Double.isFinite(period), "the schedule is out of range");
  }

  /** A schedule that may start at any time. */
  public Schedule(int horizon, boolean repeats, double period) {
    this(horizon, repeats, period, null);
  }

  /** Whether the law is stationary. */
  public boolean isEndless() {
    return horizon == ENDLESS;
  }

  /** The number of steps that the law holds. */
  public int steps() {
    return Math.max(1, horizon);
  }

  /** The step of the law that applies at step {@code t} of a run, or −1 once the run is over. */
  public int lawStep(long t) {
    if (t < 0) return -1;
    if (t < horizon) return (int) t;
    if (isEndless()) return 0;
    if (!repeats) return -1;
    // Dividing 32-bit numbers is quicker, and agents do this at every step.
    return t <= Integer.MAX_VALUE ? (int) t % horizon : (int) (t % horizon);
  }
}
