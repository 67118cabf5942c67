package dev.formiga.cli.options;

import dev.formiga.agent.transport.Topics;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.net.BindException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of the kinds of value that several commands' options take. */
public final class Arguments {
  private static final double MAX_SECONDS = 86_400;

  private Arguments() {}

  /** A count of 1 or more, or 0 if it was not given. */
  public static int count(String option, @Nullable Integer given) {
    if (given == null) return 0;
    if (given < 1) throw new InputException(option, given + " is not a count", "Give 1 or more");
    return given;
  }

  /** A time in seconds, or zero if it was not given. */
  public static Duration seconds(String option, @Nullable Double seconds) {
    if (seconds == null) return Duration.ZERO;
    if (!(seconds >= 0.001 && seconds <= MAX_SECONDS)) {
      throw new InputException(
          option, seconds + " is out of range", "Give seconds, from 0.001 to 86400");
    }
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }

  /** The steps a second of --rate, or 0 if it was not given. */
  public static double rate(@Nullable Double given) {
    if (given == null) return 0;
    if (given > 0 && Double.isFinite(given) && Double.isFinite(1 / given)) return given;
    throw new InputException("--rate", given + " is not a rate", "Give steps a second, above 0");
  }

  /** A name that can be one level of a topic. */
  static String name(String option, String name) {
    if (Topics.isName(name)) return name;
    throw new InputException(
        option, Names.quote(name) + " cannot be part of a topic", "Use " + Topics.NAME_RULE);
  }

  /** The port of --port, where 0 stands for any that is free. */
  public static int port(int port) {
    if (port >= 0 && port <= 0xFFFF) return port;
    throw new InputException("--port", port + " is not a port", "Give one from 0 to 65535");
  }

  /** Returns the exception for a port that cannot be listened on. */
  public static InputException portInUse(int port, BindException cause) {
    return new InputException(
        "--port",
        "cannot listen on " + port + ": " + cause.getMessage(),
        "Give another, or 0 for any that is free");
  }
}
