package dev.formiga.runtime.wire;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An operator's order to a fleet. On the wire it is text, such as {@code stop #1798904750117} or
 * {@code start #1798904750118/3fa9c2d1}.
 *
 * @param number greater than that of every order before it, or 0 if the message gave none
 * @param resumes the only run that a start may resume, or null if it may also begin a new one
 */
public record Order(Verb verb, long number, @Nullable Integer resumes) {
  private static final int MAX_BYTES = 128;
  private static final Pattern NUMBER = Pattern.compile("#(\\d{1,18})(?:/([0-9a-fA-F]{8}))?");

  /** What to do. Of two orders with one number, the verb that comes first here wins. */
  public enum Verb {
    /** Go safe, and end the run. */
    STOP,
    /** Go safe, and hold the step count. */
    PAUSE,
    /** Resume a paused run, or begin a new one if the last is over. */
    START,
    /** Begin a new run in any case. */
    RESTART;

    /** Whether agents must stay safe. */
    public boolean holds() {
      return this == STOP || this == PAUSE;
    }

    /** The word on the wire. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** An order that names no run to resume. */
  public Order(Verb verb, long number) {
    this(verb, number, null);
  }

  /** Reads a message, or returns null if it does not begin with a verb. */
  public static @Nullable Order decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    String[] words = new String(message, StandardCharsets.UTF_8).strip().split("\\s+", 2);
    for (Verb verb : Verb.values()) {
      if (!verb.name().equalsIgnoreCase(words[0])) continue;
      Matcher parts = NUMBER.matcher(words.length > 1 ? words[1] : "");
      if (!parts.matches()) return new Order(verb, 0);
      boolean namesRun = verb == Verb.START && parts.group(2) != null;
      Integer resumes = namesRun ? HexFormat.fromHexDigits(parts.group(2)) : null;
      return new Order(verb, Long.parseLong(parts.group(1)), resumes);
    }
    return null;
  }

  /** Whether this order wins over another. Every order wins over none. */
  public boolean supersedes(@Nullable Order other) {
    if (other == null) return true;
    return number != other.number ? number > other.number : verb.compareTo(other.verb) < 0;
  }

  /**
   * The id of the one run that this order resumes or may begin. A new run's id follows from the
   * number, so an order that is heard twice, or by two broadcasters, cannot begin two runs.
   */
  public int run() {
    return resumes != null ? resumes : (int) ((number * 0x9E3779B97F4A7C15L) >>> 32);
  }

  /** The message. */
  public byte[] encode() {
    return toString().getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    String run = resumes == null ? "" : "/" + HexFormat.of().toHexDigits(resumes.intValue());
    return verb.word() + " #" + number + run;
  }
}
