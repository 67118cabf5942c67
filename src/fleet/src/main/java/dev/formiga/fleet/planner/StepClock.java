package dev.formiga.fleet.planner;

import java.time.OffsetDateTime;

/**
 * Converts between a run's steps and a steady clock's nanoseconds.
 *
 * @param step any step
 * @param begins when that step begins
 * @param period nanoseconds a step
 */
record StepClock(long step, long begins, long period) {
  /** The clock of a run whose step 0 is at a time of day, given the present on both clocks. */
  static StepClock dated(OffsetDateTime start, double seconds, long wallMillis, long now) {
    long periodMicros = Math.max(1, Math.round(1e6 * seconds));
    long elapsedMicros = 1000 * (wallMillis - start.toInstant().toEpochMilli());
    return new StepClock(
        Math.floorDiv(elapsedMicros, periodMicros),
        now - 1000 * Math.floorMod(elapsedMicros, periodMicros),
        1000 * periodMicros);
  }

  /** The step that is under way at a time. */
  long stepAt(long time) {
    return step + Math.floorDiv(time - begins, period);
  }

  /** Seconds from a time until a step begins. They are negative once it has. */
  double secondsUntil(long other, long time) {
    return (begins - time + (double) (other - step) * period) / 1e9;
  }

  double seconds(long steps) {
    return steps * (period / 1e9);
  }
}
