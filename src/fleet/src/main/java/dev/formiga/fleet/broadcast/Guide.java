package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.guidance.Guidance;
import dev.formiga.fleet.guidance.Reading;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Feeds the guidance in use, and remembers enough input to bring its successor up to date. */
final class Guide {
  private static final int REMEMBERED = 16;

  private final ArrayDeque<Reading> recent = new ArrayDeque<>();
  private Guidance guidance;
  private double reference = Double.NaN;
  long readings;
  long malformed;

  Guide(Guidance guidance) {
    this.guidance = guidance;
  }

  Guidance guidance() {
    return guidance;
  }

  void replace(Guidance next) {
    guidance = next;
    if (!Double.isNaN(reference)) next.reference(reference);
    for (Reading reading : recent) next.read(reading);
  }

  void read(@Nullable Reading reading) {
    if (reading == null || !guidance.read(reading)) {
      malformed++;
      return;
    }
    readings++;
    if (recent.size() == REMEMBERED) recent.removeFirst();
    recent.addLast(reading);
  }

  void reference(double value) {
    if (!Double.isFinite(value)) {
      malformed++;
      return;
    }
    reference = value;
    guidance.reference(value);
  }

  long readingAge(long now) {
    return recent.isEmpty() ? -1 : now - recent.getLast().time();
  }
}
