package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.wire.Frame;

/** Sends only the step, to agents that read their own state. */
final class ClockPayloadSource implements PayloadSource {
  @Override
  public boolean read(Reading reading) {
    return true;
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    frame.putNothing(Frame.Kind.CLOCK);
    return true;
  }
}
