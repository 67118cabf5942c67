package dev.formiga.control.io;

import java.util.Locale;

/** What this JVM may take, so that a job too large for it is refused before it starts. */
public final class Memory {
  private Memory() {}

  /** Whether this JVM may take that many bytes, with room to spare for its collector. */
  public static boolean fits(double bytes) {
    return bytes <= usable();
  }

  /** Refuses a job, such as "synthesis", that needs more memory than this JVM may take. */
  public static void require(String place, double bytes, String job) {
    if (fits(bytes)) return;
    throw new InputException(
        place,
        job
            + " needs about "
            + show(bytes)
            + " of memory, past this run's limit of "
            + show(usable()),
        "Make it smaller, or allow more memory, as in FORMIGA_OPTS=-Xmx"
            + (long) Math.ceil(bytes / 0.7e9)
            + "g");
  }

  /** A size for people, such as "26.1 MB". */
  public static String show(double bytes) {
    String[] units = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    int unit = Math.min(units.length - 1, (int) (Math.log10(Math.max(1, bytes)) / 3));
    return String.format(
        Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", bytes / Math.pow(1000, unit), units[unit]);
  }

  private static double usable() {
    return 0.85 * Runtime.getRuntime().maxMemory();
  }
}
