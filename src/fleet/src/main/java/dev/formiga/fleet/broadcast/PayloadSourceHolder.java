package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Feeds the guidance in use, and remembers enough input to bring its successor up to date. */
final class PayloadSourceHolder {
  private static final int REMEMBERED = 16;

  private final ArrayDeque<Reading> recent = new ArrayDeque<>();
  private PayloadSource guidance;
  private double reference = Double.NaN;
  private boolean used;
  private int run;
  long readings;
  long malformed;

  PayloadSourceHolder(PayloadSource guidance) {
    this.guidance = guidance;
  }

  PayloadSource guidance() {
    return guidance;
  }

  void replace(PayloadSource next) {
    guidance = next;
    used = false;
    if (!Double.isNaN(reference)) next.reference(reference);
    for (Reading reading : recent) next.read(reading);
  }

  /** Whether the guidance may guide a run. One that has guided another run remembers it. */
  boolean serves(int wanted) {
    return !used || run == wanted;
  }

  /** Puts a step's payload in the frame, and returns false if there is nothing to act on. */
  boolean guide(int guidedRun, long step, long staleBefore, Frame frame) {
    used = true;
    run = guidedRun;
    return guidance.guide(step, staleBefore, frame) && frame.payloadIsSound();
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
