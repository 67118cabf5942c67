package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;
import java.time.OffsetDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a controller's steps happen.
 *
 * @param horizon the number of steps, or {@link #ENDLESS} for a stationary law
 * @param repeats whether step 0 follows the last step
 * @param period seconds a step, or 0 if the scenario does not say
 * @param start the time of step 0, or null if the scenario does not say
 * @param holds whether the law's last step runs for ever
 * @param extraSteps how many steps the law has beyond the horizon. They lead a fleet into the steps
 *     that repeat or are held, which come last
 * @param first the step of the run at which the law's step 0 applies. It is above 0 for a plan that
 *     takes over a run from an earlier one
 */
public record Schedule(
    int horizon,
    boolean repeats,
    double period,
    @Nullable OffsetDateTime start,
    boolean holds,
    int extraSteps,
    long first) {
  /** The horizon of a stationary law. */
  public static final int ENDLESS = 0;

  /** Checks the ranges. */
  public Schedule {
    Decoder.require(
        horizon >= 0 && first >= 0 && period >= 0 && Double.isFinite(period),
        "the schedule is out of range");
    boolean loops = horizon > 0 && repeats != holds;
    Decoder.require(
        (loops || (!holds && extraSteps == 0))
            && extraSteps >= 0
            && extraSteps <= Integer.MAX_VALUE - horizon
            && (!repeats || extraSteps % Math.max(1, horizon) == 0),
        "the schedule's loop does not fit its horizon");
  }

  /** A schedule whose law applies from the start of the run. */
  public Schedule(
      int horizon,
      boolean repeats,
      double period,
      @Nullable OffsetDateTime start,
      boolean holds,
      int extraSteps) {
    this(horizon, repeats, period, start, holds, extraSteps, 0);
  }

  /** A schedule whose law has just the horizon's steps, and holds none. */
  public Schedule(int horizon, boolean repeats, double period, @Nullable OffsetDateTime start) {
    this(horizon, repeats, period, start, false, 0);
  }

  /** A schedule that may start at any time. */
  public Schedule(int horizon, boolean repeats, double period) {
    this(horizon, repeats, period, null);
  }

  /** Whether the law is stationary. */
  public boolean isEndless() {
    return horizon == ENDLESS;
  }

  /** Whether a run is over after the horizon. */
  public boolean ends() {
    return !isEndless() && !repeats && !holds;
  }

  /** What follows the horizon, as a scenario's {@code then} names it. */
  public String then() {
    return repeats ? "repeat" : holds ? "hold" : "stop";
  }

  /** The number of steps that the law has. */
  public int steps() {
    return Math.max(1, horizon) + extraSteps;
  }

  /** How many of the law's last steps run for ever: the horizon's, one, or none. */
  public int loopSteps() {
    return ends() ? 0 : repeats ? Math.max(1, horizon) : 1;
  }

  /** This schedule for a law of so many steps. */
  public Schedule withSteps(int steps) {
    return new Schedule(
        horizon, repeats, period, start, holds, steps - Math.max(1, horizon), first);
  }

  /** This schedule with another period. */
  public Schedule withPeriod(double seconds) {
    return new Schedule(horizon, repeats, seconds, start, holds, extraSteps, first);
  }

  /** This schedule for a law whose step 0 applies at another step of the run. */
  public Schedule withFirst(long step) {
    return new Schedule(horizon, repeats, period, start, holds, extraSteps, step);
  }

  /**
   * The step of the law that applies at a step of a run, or −1 before the first and after the last.
   */
  public int lawStep(long step) {
    long t = step - first;
    if (t < 0) return -1;
    if (t < horizon + extraSteps) return (int) t;
    if (isEndless()) return 0;
    if (!repeats) return holds ? steps() - 1 : -1;
    // Dividing 32-bit numbers is quicker, and agents do this at every step.
    return extraSteps + (t <= Integer.MAX_VALUE ? (int) t % horizon : (int) (t % horizon));
  }

  /**
   * The scenario's own t for the move from step {@code t} ≥ 0, counted from the {@link #first}. It
   * starts again with each cycle, stays at the last if that is held, and is 0 if there is no
   * horizon.
   */
  public int move(long t) {
    return (int) (holds ? Math.min(t, horizon - 1) : t % Math.max(1, horizon));
  }

  /**
   * The time of a step of a run, in microseconds since 1970, for a schedule that has a start.
   *
   * @param periodNanos the length of a step, as frames give it
   */
  public long microsAt(long step, long periodNanos) {
    OffsetDateTime zero = Objects.requireNonNull(start);
    return 1_000_000 * zero.toEpochSecond() + zero.getNano() / 1000 + step * (periodNanos / 1000);
  }
}
