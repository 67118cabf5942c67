package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates each reading by the earliest time at which it may have been taken, and drops it if that is
 * too long ago. Two things can show a reading to be older than its arrival: its own {@code time},
 * and the frames. The broker passes readings and frames on in one stream, so a reading that comes
 * before a frame has waited as long as that frame is overdue.
 */
final class ReadingAges {
  private static final String TIME = "time";
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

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
    Object stamp = reading.values().get(TIME);
    double stamped =
        stamp == null || (!controller.isMixed() && controller.states().variables().contains(TIME))
            ? 0
            : 1e9 * secondsSince(stamp);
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

  /** A stamp in whole seconds stands for any moment of that second. NaN if it is no stamp. */
  private double secondsSince(Object stamp) {
    double seconds = stamp instanceof Double number ? number : parse(stamp.toString().strip());
    double age = wallMillis.getAsLong() / 1e3 - seconds;
    return seconds == Math.rint(seconds) && age > 0 ? Math.max(0, age - 1) : age;
  }

  /** Seconds since 1970. A stamp with no offset is in this host's zone. */
  private static double parse(String text) {
    if (NUMBER.matcher(text).matches()) return Double.parseDouble(text);
    String iso = text.replaceFirst(" ", "T").replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME
              .withLocale(Locale.ROOT)
              .parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
      Instant instant =
          parsed instanceof LocalDateTime local
              ? local.atZone(ZoneId.systemDefault()).toInstant()
              : Instant.from(parsed);
      return instant.getEpochSecond() + instant.getNano() / 1e9;
    } catch (DateTimeParseException e) {
      return Double.NaN;
    }
  }
}
