package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Dates each reading by the earliest time at which it may have been taken, and drops it if that is
 * too long ago. Two things can show a reading to be older than its arrival: its own {@code time},
 * and the frames. The broker passes readings and frames on in one stream, so a reading that comes
 * before a frame has waited as long as that frame is overdue.
 */
final class ReadingAges {
  private final LongSupplier wallMillis;
  private boolean expectsFrame;
  private long nextFrameDue;
  private @Nullable String problem;

  ReadingAges(LongSupplier wallMillis) {
    this.wallMillis = wallMillis;
  }

  /** A frame has come through the broker, and the one after it is due at this time. */
  void expectFrameAt(long due) {
    expectsFrame = true;
    nextFrameDue = due;
  }

  /** A new connection has nothing queued. */
  void reset() {
    expectsFrame = false;
  }

  /** Why the last reading was dropped, or null if it was not. */
  @Nullable String problem() {
    return problem;
  }

  /**
   * The reading with its earliest time, or null if that is more than {@code staleAfter} ago.
   *
   * @param controller the one in use, since a state variable that is called time is no stamp
   */
  @Nullable Reading date(Reading reading, long staleAfter, Controller controller) {
    long queued = expectsFrame ? Math.max(0, reading.time() - nextFrameDue) : 0;
    double stamped =
        !controller.isMixed() && controller.states().variables().contains(Reading.TIME)
            ? 0
            : 1e9 * reading.secondsOld(wallMillis.getAsLong());
    problem = problem(queued, stamped, staleAfter);
    if (problem != null) return null;
    long age = Math.max(queued, (long) stamped);
    return age == 0 ? reading : new Reading(reading.values(), reading.time() - age);
  }

  private static @Nullable String problem(long queued, double stamped, long staleAfter) {
    if (Double.isNaN(stamped)) {
      return "a reading's time is neither seconds since 1970 nor like 2027-07-15T12:00:00.5Z";
    }
    if (stamped > staleAfter) {
      return "readings are stale by their own time: they are delayed, or a clock is wrong";
    }
    if (stamped < -staleAfter) {
      return "readings have a time in the future: it is not in seconds, or a clock is wrong";
    }
    return queued > staleAfter ? "readings have waited in a queue, and are stale" : null;
  }
}
