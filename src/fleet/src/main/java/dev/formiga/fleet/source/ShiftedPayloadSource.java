package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Lets a source that counts steps from the start of its plan serve a plan that begins later in a
 * run.
 */
record ShiftedPayloadSource(PayloadSource source, long first) implements PayloadSource {
  @Override
  public boolean read(Reading reading) {
    return source.read(reading);
  }

  @Override
  public void reference(double value) {
    source.reference(value);
  }

  @Override
  public void continueFrom(PayloadSource previous) {
    if (previous instanceof ShiftedPayloadSource other) source.continueFrom(other.source);
  }

  @Override
  public double lastReference() {
    return source.lastReference();
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    return step >= first && source.putPayload(step - first, staleBefore, frame);
  }

  @Override
  public @Nullable String problem() {
    return source.problem();
  }

  @Override
  public @Nullable Belief belief() {
    return source.belief();
  }
}
