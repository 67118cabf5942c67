package dev.formiga.runtime.wire;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An operator's order to a fleet. On the wire it is text, such as {@code stop 3fa9}.
 *
 * @param id tells it from the last order, so that hearing a retained one again starts no new run
 */
public record Order(Verb verb, String id) {
  private static final int MAX_BYTES = 128;

  /** What to do. */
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
  }

  /** Reads a message, or returns null if it is no order. The id may be left out. */
  public static @Nullable Order decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    String[] words = new String(message, StandardCharsets.UTF_8).strip().split(" ", 2);
    for (Verb verb : Verb.values()) {
      if (verb.name().equalsIgnoreCase(words[0])) {
        return new Order(verb, words.length > 1 ? words[1] : "");
      }
    }
    return null;
  }

  /** The message. */
  public byte[] encode() {
    return toString().getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return verb.name().toLowerCase(Locale.ROOT) + " " + id;
  }
}
