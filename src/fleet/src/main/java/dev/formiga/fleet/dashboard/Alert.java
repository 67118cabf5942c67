package dev.formiga.fleet.dashboard;

import java.util.Locale;
import java.util.Map;

/** One line of the banner: a few words, and a sentence or two that explain them. */
record Alert(Severity severity, String title, String detail) {
  /** How much a line matters, from most to least. The page gives each a colour. */
  enum Severity {
    BAD,
    WARN,
    NEUTRAL,
    GOOD;

    /** The class by which the page colours it. */
    String tone() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Alert bad(String title, String detail) {
    return new Alert(Severity.BAD, title, detail);
  }

  static Alert warn(String title, String detail) {
    return new Alert(Severity.WARN, title, detail);
  }

  static Alert neutral(String title, String detail) {
    return new Alert(Severity.NEUTRAL, title, detail);
  }

  static Alert read(JsonFields fields) {
    return new Alert(
        Severity.valueOf(fields.text("tone").toUpperCase(Locale.ROOT)),
        fields.text("title"),
        fields.text("detail"));
  }

  Map<String, Object> data() {
    return Map.of("tone", severity.tone(), "title", title, "detail", detail);
  }
}
