package dev.formiga.fleet.broadcast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Where a run stood. The broker retains it and broadcasters save it, so that another can resume.
 *
 * @param sequence the sequence number of the next frame
 * @param step the step of the next frame
 * @param dueMillis when the next frame was due, by the sender's wall clock
 * @param period nanoseconds a step
 * @param digest the prefix by which frames name the run's controller
 * @param order the newest of the operator's orders that was carried out, if any
 * @param actedAt for a plan with a start, the time of the latest step that agents were asked to act
 *     on, in microseconds since 1970; otherwise {@link #NEVER}
 * @param unsaved whether its sender tried to save it to disk, and failed
 */
public record Checkpoint(
    int run,
    int term,
    RunPhase phase,
    int sequence,
    long step,
    long dueMillis,
    long period,
    long digest,
    @Nullable Order order,
    long actedAt,
    boolean unsaved) {
  /** The {@code actedAt} of a run that has acted on no dated step. It is before any start. */
  public static final long NEVER = -1L << 61;

  private static final int MAX_BYTES = 512;
  private static final int FIELDS = 9;
  private static final String UNSAVED = " unsaved";
  private static final String ACTED_AT = " @";

  /** Reads a message, or returns null if it is no checkpoint. */
  public static @Nullable Checkpoint decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    String[] words = new String(message, UTF_8).split(" ", FIELDS);
    if (words.length < FIELDS) return null;
    String[] orderAndTime = words[8].replace(UNSAVED, "").split(ACTED_AT, 2);
    Order order = Order.decode(orderAndTime[0].getBytes(UTF_8));
    try {
      Checkpoint saved =
          new Checkpoint(
              Integer.parseInt(words[0]),
              Integer.parseInt(words[1]),
              RunPhase.valueOf(words[2]),
              Integer.parseInt(words[3]),
              Long.parseLong(words[4]),
              Long.parseLong(words[5]),
              Long.parseLong(words[6]),
              HexFormat.fromHexDigitsToLong(words[7]),
              order == null || order.number() == 0 ? null : order,
              orderAndTime.length > 1 ? Long.parseLong(orderAndTime[1]) : NEVER,
              words[8].endsWith(UNSAVED));
      boolean sound =
          saved.step >= 0
              && saved.period >= Frame.MIN_PERIOD
              && saved.period <= Frame.MAX_PERIOD
              && saved.actedAt >= NEVER
              && saved.actedAt < -NEVER;
      return sound ? saved : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** The message: its parts in order as text, with spaces between and the digest in hexadecimal. */
  public byte[] encode() {
    String digits = HexFormat.of().toHexDigits(digest);
    String ending = (actedAt == NEVER ? "" : ACTED_AT + actedAt) + (unsaved ? UNSAVED : "");
    StringJoiner words = new StringJoiner(" ", "", ending);
    for (Object part : List.of(run, term, phase, sequence, step, dueMillis, period, digits)) {
      words.add(part.toString());
    }
    return words.add(order == null ? "" : order.toString()).toString().getBytes(UTF_8);
  }

  /**
   * Whether it knows of something that another does not: a newer order or, after the same order,
   * that the run has begun or is over. Of two that disagree, the one that is ahead is right.
   */
  public boolean isAheadOf(Checkpoint other) {
    if (order != null && order.supersedes(other.order)) return true;
    if (other.order != null && other.order.supersedes(order)) return false;
    return phase.progress() > other.phase.progress();
  }

  /** This checkpoint, with the note that its sender could not save it. */
  public Checkpoint markedUnsaved() {
    return new Checkpoint(
        run, term, phase, sequence, step, dueMillis, period, digest, order, actedAt, true);
  }
}
