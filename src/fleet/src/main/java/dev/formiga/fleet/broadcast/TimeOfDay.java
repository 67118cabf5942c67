package dev.formiga.fleet.broadcast;

import java.util.function.LongSupplier;

/**
 * Converts between a steady clock's nanoseconds and microseconds since 1970. The conversion stays
 * the same until the host's clock is set, so that the rounding of its readings moves no frame.
 */
final class TimeOfDay {
  /** A difference of up to this many microseconds is rounding, and not a change of the clock. */
  private static final long ROUNDING = 2000;

  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private long baseNanos;
  private long baseMicros;

  TimeOfDay(LongSupplier clock, LongSupplier wallMillis) {
    this.clock = clock;
    this.wallMillis = wallMillis;
    baseMicros = 1000 * wallMillis.getAsLong();
    baseNanos = clock.getAsLong();
  }

  /** Notices whether the host's clock was set. A thread that is held up here notices nothing. */
  void measure() {
    long before = clock.getAsLong();
    long wall = 1000 * wallMillis.getAsLong();
    long after = clock.getAsLong();
    if (wall >= microsAt(before) - ROUNDING && wall <= microsAt(after) + ROUNDING) return;
    baseNanos = after;
    baseMicros = wall;
  }

  long microsAt(long nanos) {
    return baseMicros + Math.floorDiv(nanos - baseNanos, 1000);
  }

  /** The steady clock's reading at a time that is less than a century away. */
  long nanosAt(long micros) {
    return baseNanos + 1000 * (micros - baseMicros);
  }
}
