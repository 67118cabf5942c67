package dev.formiga.agent.status;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request for reports. On the wire it is its two numbers, such as {@code 1000 1}.
 *
 * @param window the milliseconds within which each picks a moment to answer
 * @param oneIn each answers with a probability of one in this many
 */
public record StatusRequest(int window, int oneIn) {
  /** The topic, below the fleet's own. */
  public static final String TOPIC = "rollcall";

  private static final int MAX_BYTES = 16;
  private static final Pattern FORM = Pattern.compile("([1-9]\\d{2,5}) ([1-9]\\d{0,5})\\s*");

  /** Reads a message, or returns null if it is not a status request. */
  public static @Nullable StatusRequest decode(byte[] message) {
    if (message.length > MAX_BYTES) return null;
    Matcher numbers = FORM.matcher(new String(message, US_ASCII));
    if (!numbers.matches()) return null;
    return new StatusRequest(
        Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)));
  }

  /** Returns the request as a message. */
  public byte[] encode() {
    return (window + " " + oneIn).getBytes(US_ASCII);
  }
}
