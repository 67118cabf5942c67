package dev.formiga.fleet.payload;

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
