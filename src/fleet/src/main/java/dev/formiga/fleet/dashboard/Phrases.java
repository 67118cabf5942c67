package dev.formiga.fleet.dashboard;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.fleet.page.PageData;

/** Numbers, times and clauses as the banner's sentences need them. */
final class Phrases {
  private static final int MAX_TEXT = 300;

  private Phrases() {}

  /** A length of time, such as "250 ms", "4.5 s" or "12 min". */
  static String duration(double seconds) {
    if (seconds < 1) return Numbers.show(1e3 * Math.max(0, seconds), 3) + " ms";
    if (seconds < 10) return Numbers.show(seconds, 2) + " s";
    if (seconds < 120) return Math.round(seconds) + " s";
    if (seconds < 7200) return Math.round(seconds / 60) + " min";
    return Numbers.show(seconds / 3600, 3) + " h";
  }

  static String number(double value) {
    return Numbers.show(value, 5);
  }

  /** A clause as a sentence of bounded length. */
  static String sentence(String clause) {
    String text = clip(clause.strip().replaceAll("\\s+", " "));
    if (text.isEmpty()) return text;
    return Character.toUpperCase(text.charAt(0))
        + text.substring(1)
        + (text.endsWith(".") ? "" : ".");
  }

  /** A user's text, cut short if it is long. */
  static String clip(String text) {
    return PageData.clip(text, MAX_TEXT);
  }
}
