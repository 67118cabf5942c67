package dev.formiga.control.internal.input;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Puts users' names into messages, and guesses which one a misspelling meant. */
public final class Names {
  private static final int MAX_SHOWN_LENGTH = 60;
  private static final int MAX_LISTED = 20;
  private static final int MAX_COMPARED = 10_000;

  private Names() {}

  /** The text in quotes, cut short if long and with no control characters. */
  public static String quote(String text) {
    String cut =
        text.codePointCount(0, text.length()) > MAX_SHOWN_LENGTH
            ? text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_LENGTH)) + "..."
            : text;
    return '"' + cut.replaceAll("\\p{Cntrl}", "?") + '"';
  }

  /** The first few names, quoted and separated by commas. */
  public static String list(Collection<String> names) {
    String shown =
        names.stream().limit(MAX_LISTED).map(Names::quote).collect(Collectors.joining(", "));
    return names.size() > MAX_LISTED ? shown + ", ..." : shown;
  }

  /** A fix for an unknown name: the nearest known one if any is near, or else the list of them. */
  public static String suggest(String unknown, Collection<String> known) {
    if (known.isEmpty()) return "Remove it";
    return nearest(unknown, known)
        .map(name -> "Did you mean " + quote(name) + "?")
        .orElseGet(() -> "Use one of " + list(new LinkedHashSet<>(known)));
  }

  /** The known name that is the fewest edits away, if those are few. */
  public static Optional<String> nearest(String unknown, Collection<String> known) {
    int allowed = Math.min(3, Math.max(1, unknown.length() / 3));
    DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(allowed);
    Optional<String> best = Optional.empty();
    if (unknown.length() > MAX_SHOWN_LENGTH) return best;
    for (String name : known.stream().limit(MAX_COMPARED).toList()) {
      int edits = distance.apply(unknown.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
      if (edits >= 0 && edits <= allowed && edits < unknown.length()) {
        best = Optional.of(name);
        allowed = edits - 1;
      }
    }
    return best;
  }
}
