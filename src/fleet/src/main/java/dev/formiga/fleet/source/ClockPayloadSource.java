package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.wire.Frame;

/** For agents that read their own state: a frame says only which step it is. */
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
