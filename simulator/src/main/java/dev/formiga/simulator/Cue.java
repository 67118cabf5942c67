package dev.formiga.simulator;

import dev.formiga.runtime.law.Thresholds;
import dev.formiga.runtime.wire.Frame;
import java.util.List;

/**
 * What the broadcaster did in one step.
 *
 * @param sent its frames, in order; usually one
 */
record Cue(List<Sent> sent) {
  /** A frame, with the virtual time at which it left. */
  @SuppressWarnings("ArrayRecordComponent")
  record Sent(byte[] bytes, long time) {
    Frame frame() {
      Frame frame = new Frame();
      if (!frame.decode(bytes))
        throw new IllegalStateException("the broadcaster sent a malformed frame");
      return frame;
    }
  }

  /** The last frame, of which there must be one. */
  Frame frame() {
    return sent.get(sent.size() - 1).frame();
  }

  /** Writes the chances that a frame carries, or returns false if it carries none. */
  static boolean law(Frame frame, double[] chances) {
    if (frame.kind() != Frame.Kind.LAW) return false;
    for (int u = 0; u < chances.length; u++) {
      int upper = u < frame.count() ? frame.total(u) : Thresholds.ONE;
      chances[u] = (upper - (u == 0 ? 0 : frame.total(u - 1))) / (double) Thresholds.ONE;
    }
    return true;
  }

  /** The feedback in a frame, or 0 if it has none. */
  static double zeta(Frame frame) {
    return frame.kind() == Frame.Kind.TILT ? frame.value(0) : 0;
  }
}
