package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Frame;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Where a run stood, which the broker retains so that a restarted broadcaster can resume.
 *
 * @param sequence that of the next frame
 * @param step that of the next frame
 * @param dueMillis when the next frame was due, by the sender's wall clock
 * @param period nanoseconds a step
 * @param digest the prefix by which frames name the controller
 * @param order the last of the operator's orders to be carried out, as text; empty if none
 */
public record Checkpoint(
    int run,
    int term,
    Phase phase,
    int sequence,
    long step,
    long dueMillis,
    long period,
    long digest,
    String order) {
  private static final int MAX_BYTES = 512;
  private static final int FIELDS = 9;

  /** Reads a message, or returns null if it is no checkpoint. */
  public static @Nullable Checkpoint decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    String[] words = new String(message, StandardCharsets.UTF_8).split(" ", FIELDS);
    if (words.length < FIELDS) return null;
    try {
      Checkpoint saved =
          new Checkpoint(
              Integer.parseInt(words[0]),
              Integer.parseInt(words[1]),
              Phase.valueOf(words[2]),
              Integer.parseInt(words[3]),
              Long.parseLong(words[4]),
              Long.parseLong(words[5]),
              Long.parseLong(words[6]),
              HexFormat.fromHexDigitsToLong(words[7]),
              words[8]);
      boolean sound =
          saved.step >= 0 && saved.period >= Frame.MIN_PERIOD && saved.period <= Frame.MAX_PERIOD;
      return sound ? saved : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** The message: its parts in order as text, with spaces between and the digest in hexadecimal. */
  public byte[] encode() {
    StringJoiner words = new StringJoiner(" ");
    for (Object part :
        List.of(
            run,
            term,
            phase,
            sequence,
            step,
            dueMillis,
            period,
            HexFormat.of().toHexDigits(digest),
            order)) words.add(part.toString());
    return words.toString().getBytes(StandardCharsets.UTF_8);
  }
}
