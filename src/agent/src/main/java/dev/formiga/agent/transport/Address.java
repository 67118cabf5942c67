package dev.formiga.agent.transport;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where a broker listens. */
public record Address(String host, int port, boolean encrypted) {
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1]");

  /**
   * Reads {@code tcp://HOST[:PORT]} or {@code ssl://HOST[:PORT]}; {@code mqtt} and {@code mqtts}
   * mean the same.
   *
   * @throws IllegalArgumentException if it is anything else. The message never quotes the URL,
   *     which might hold a password
   */
  public static Address parse(String url) {
    if (url.contains("@")) {
      throw new IllegalArgumentException("a broker's URL may not hold a user name or a password");
    }
    String lower = url.toLowerCase(Locale.ROOT);
    URI uri;
    try {
      // Container names often have underscores, which URI does not take in a host's name.
      uri = new URI(lower.replace('_', 'x'));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException("a broker's URL is malformed: " + e.getReason());
    }
    boolean encrypted =
        switch (String.valueOf(uri.getScheme())) {
          case "tcp", "mqtt" -> false;
          case "ssl", "mqtts" -> true;
          default ->
              throw new IllegalArgumentException("a broker's URL begins with tcp:// or ssl://");
        };
    if (uri.getHost() == null
        || uri.getPort() == 0
        || uri.getPort() > 0xFFFF
        || uri.getPath().length() > 1
        || uri.getQuery() != null
        || uri.getFragment() != null) {
      throw new IllegalArgumentException("a broker's URL has a host, a port and nothing else");
    }
    int start = uri.getScheme().length() + "://".length();
    String host = lower.substring(start, start + uri.getHost().length());
    if (encrypted && host.contains("_")) {
      throw new IllegalArgumentException(
          "a certificate cannot be checked against a host name with an underscore");
    }
    int usual = encrypted ? 8883 : 1883;
    return new Address(host, uri.getPort() < 0 ? usual : uri.getPort(), encrypted);
  }

  /**
   * Returns whether the host is spelt as a loopback address. The name is not resolved, because what
   * it resolves to can change.
   */
  public boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  @Override
  public String toString() {
    return (encrypted ? "ssl://" : "tcp://") + host + ":" + port;
  }
}
