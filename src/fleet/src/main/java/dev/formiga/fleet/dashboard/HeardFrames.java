package dev.formiga.fleet.dashboard;

import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.wire.Frame;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The newest frame of one connection to the broker, and since when frames have been like it. Times
 * are nanoseconds.
 */
final class HeardFrames {
  final Frame frame = new Frame();

  /** Whether there has been a frame. Until then, the other fields mean nothing. */
  boolean any;

  /** When the newest frame came. */
  long time;

  /** Since when frames have all been ones to act on, or else all idle. */
  long modeSince;

  /** Since when frames have named the present controller. */
  long digestSince;

  /** Since when frames have come from the present sender. */
  long senderSince;

  private final Frame incoming = new Frame();

  /** The longest time between two frames, since the last call of {@link #takeLongestWait}. */
  private long longestGap;

  private long lastGap;

  /** Takes a message from the frames' topic. A repeated frame does not count as a new one. */
  void add(byte[] message, long now) {
    if (!incoming.decode(message)) return;
    boolean sameSender = any && incoming.sender() == frame.sender();
    if (sameSender
        && incoming.sequence() - frame.sequence() <= 0
        && incoming.kind() == frame.kind()) return;
    if (!any || isLate(now) || incoming.kind().isIdle() != frame.kind().isIdle()) modeSince = now;
    if (!sameSender || isLate(now)) senderSince = now;
    if (!any || incoming.digest() != frame.digest()) digestSince = now;
    if (any && incoming.sequence() != frame.sequence()) lastGap = now - time;
    longestGap = Math.max(longestGap, lastGap);
    frame.copyFrom(incoming);
    time = now;
    any = true;
  }

  /** Whether a message is the newest frame. */
  boolean isNewest(byte[] message) {
    return any
        && incoming.decode(message)
        && incoming.sender() == frame.sender()
        && incoming.sequence() == frame.sequence()
        && incoming.kind() == frame.kind();
  }

  /** Whether agents with the usual timeout have given up waiting for the next frame. */
  boolean isLate(long now) {
    return any && now - time > FrameGate.defaultTimeout(frame.period());
  }

  /** Whether agents have a frame to act on. */
  boolean isActing(long now) {
    return any && !isLate(now) && !frame.kind().isIdle();
  }

  /** The first 16 digits of the digest that the newest frame names. */
  String digest() {
    return HexFormat.of().toHexDigits(frame.digest());
  }

  /**
   * In seconds, the longest of the present wait for a frame, the last, and any since the last call.
   */
  double takeLongestWait(long now) {
    long longest = Math.max(Math.max(longestGap, lastGap), now - time);
    longestGap = 0;
    return longest / 1e9;
  }

  Map<String, Object> data(long now) {
    Map<String, Object> data =
        new HashMap<>(
            Map.of(
                "step",
                frame.step(),
                "age",
                (now - time) / 1e9,
                "late",
                isLate(now),
                "acting",
                isActing(now)));
    if (frame.kind() == Frame.Kind.LAW)
      data.put(
          "chances",
          IntStream.rangeClosed(0, frame.count()).mapToDouble(frame::probability).toArray());
    return data;
  }
}
