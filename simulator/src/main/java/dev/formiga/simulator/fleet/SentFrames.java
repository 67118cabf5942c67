package dev.formiga.simulator.fleet;

import dev.formiga.runtime.wire.Frame;
import java.util.List;

/**
 * What the broadcaster did in one step.
 *
 * @param sent its frames, in order; usually one
 */
public record SentFrames(List<Sent> sent) {
  /** A frame, with the virtual time at which it left. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Sent(byte[] bytes, long time) {
    public Frame frame() {
      Frame frame = new Frame();
      if (!frame.decode(bytes))
        throw new IllegalStateException("the broadcaster sent a malformed frame");
      return frame;
    }
  }

  /** The last frame, of which there must be one. */
  public Frame frame() {
    return sent.get(sent.size() - 1).frame();
  }
}
