package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Passes readings and reference values to the payload source in use, and counts them. It keeps the
 * latest ones, so that a source that replaces that one has something to act on at once.
 */
final class ReadingFeed {
  private static final int KEPT_READINGS = 16;

  private final ArrayDeque<Reading> recent = new ArrayDeque<>();
  private PayloadSource source;
  private double reference = Double.NaN;

  /** The run that the source has been used for, or null if it is unused. */
  private @Nullable Integer usedFor;

  long readings;
  long malformed;

  ReadingFeed(PayloadSource source) {
    this.source = source;
  }

  PayloadSource source() {
    return source;
  }

  void replace(PayloadSource next) {
    source = next;
    usedFor = null;
    if (!Double.isNaN(reference)) next.reference(reference);
    for (Reading reading : recent) next.read(reading);
  }

  /** Whether the source may serve a run. It may not if it holds the history of another run. */
  boolean canServe(int run) {
    return usedFor == null || usedFor == run;
  }

  /** Returns the source, which serves no other run from then on. */
  PayloadSource sourceFor(int run) {
    if (usedFor == null) usedFor = run;
    return source;
  }

  void read(@Nullable Reading reading) {
    if (reading == null || !source.read(reading)) {
      malformed++;
      return;
    }
    readings++;
    if (recent.size() == KEPT_READINGS) recent.removeFirst();
    recent.addLast(reading);
  }

  void reference(double value) {
    if (!Double.isFinite(value)) {
      malformed++;
      return;
    }
    reference = value;
    source.reference(value);
  }

  long readingAge(long now) {
    return recent.isEmpty() ? -1 : now - recent.getLast().time();
  }
}
