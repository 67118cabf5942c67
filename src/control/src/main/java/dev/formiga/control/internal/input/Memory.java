package dev.formiga.control.internal.input;

import dev.formiga.control.io.InputException;
import java.util.Locale;

/** What this JVM may take, so that a job too large for it is refused before it starts. */
public final class Memory {
  /**
   * The share of the heap that a job may keep. The launcher's collectors keep long-lived data in
   * two thirds of the heap, and Runtime.maxMemory is about nine tenths of it.
   */
  private static final double USABLE = 0.7;

  /** A request for less than this share of the heap is granted without a garbage collection. */
  private static final double SMALL = 0.01;

  private Memory() {}

  /** Whether this JVM may take that many bytes, with room to spare for its collector. */
  public static boolean fits(double bytes) {
    return bytes <= usable();
  }

  /** Refuses a job, such as "synthesis", that needs more memory than this JVM may take. */
  public static void require(String place, double bytes, String job) {
    if (!fits(bytes)) throw refusal(place, bytes, job);
  }

  /** Whether this JVM may take that many bytes beside what it already holds. */
  public static boolean fitsMore(double bytes) {
    if (!fits(bytes)) return false;
    if (bytes < SMALL * usable() || fits(held() + bytes)) return true;
    System.gc(); // What is held includes garbage until it is collected.
    return fits(held() + bytes);
  }

  /** Refuses a job that needs more memory than this JVM may take beside what it already holds. */
  public static void requireMore(String place, double bytes, String job) {
    if (!fitsMore(bytes)) throw refusal(place, fits(bytes) ? held() + bytes : bytes, job);
  }

  private static double held() {
    return (double) (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }

  private static InputException refusal(String place, double bytes, String job) {
    return new InputException(
        place,
        job
            + " needs about "
            + show(bytes)
            + " of memory, past this run's limit of "
            + show(usable()),
        advice(bytes));
  }

  /** What to do about a job that needs this many bytes and does not fit. It has no full stop. */
  public static String advice(double bytes) {
    return "Make it smaller, or allow more memory, as in FORMIGA_OPTS=-Xmx"
        + (long) Math.ceil(Math.max(bytes, 1.2 * usable()) / 0.6e9)
        + "g";
  }

  /** A size for people, such as "26.1 MB". */
  public static String show(double bytes) {
    String[] units = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    int unit = Math.min(units.length - 1, (int) (Math.log10(Math.max(1, bytes)) / 3));
    return String.format(
        Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", bytes / Math.pow(1000, unit), units[unit]);
  }

  private static double usable() {
    return USABLE * Runtime.getRuntime().maxMemory();
  }
}
