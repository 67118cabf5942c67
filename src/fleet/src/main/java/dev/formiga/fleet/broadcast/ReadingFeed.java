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

  /**
   * The source that was last asked for a payload, and the run and sequence number of that frame.
   */
  private @Nullable PayloadSource lastUsed;

  private int lastRun;
  private int lastSequence;
  private long lastStep;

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

  /**
   * Returns the source of a frame, which serves no other run from then on. A new source continues
   * from that of the frame before.
   */
  PayloadSource sourceFor(int run, int sequence, long step) {
    // Sequence numbers count the periods that really pass.
    if (usedFor != null && Math.abs((long) (sequence - lastSequence) - (step - lastStep)) > 1)
      source.interrupt();
    if (usedFor == null) {
      usedFor = run;
      if (lastUsed != null && run == lastRun && sequence == lastSequence + 1)
        source.continueFrom(lastUsed);
    }
    lastUsed = source;
    lastRun = run;
    lastSequence = sequence;
    lastStep = step;
    return source;
  }

  void read(@Nullable Reading reading) {
    if (reading == null || !source.read(reading)) {
      malformed++;
      return;
    }
    readings++;
    // The source that is being replaced must be up to date when the new one continues from it.
    if (lastUsed != null && usedFor == null) lastUsed.read(reading);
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

  double reference() {
    return reference;
  }

  long readingAge(long now) {
    return recent.isEmpty() ? -1 : now - recent.getLast().time();
  }
}
