package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Names the mistakes that YAML would misread, or would report as something else. */
final class YamlTypos {
  private static final Pattern NO_BREAK_SPACE = Pattern.compile(" *+(?:[\\w-]++:)?\u00A0");
  private static final Pattern TITLE = Pattern.compile("\\p{L}[^:]*+");
  private static final Pattern CURLY_QUOTES = Pattern.compile("[:,\\[] *+[“”„‘’]");

  private YamlTypos() {}

  /** Refuses the no-break spaces that come with text that is copied from a page. */
  static void requirePlainSpaces(Path file, String yaml) {
    if (yaml.indexOf('\u00A0') < 0) return;
    List<String> lines = yaml.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt())
        throw new InputException(
            file + ":" + (i + 1),
            "this line has a no-break space, which YAML does not take for a space",
            "Replace each no-break space in the file with a plain one");
    }
  }

  /** Refuses a title or curly quotes, if they explain why the parser stopped at a line. */
  static void explain(Path file, String yaml, int line) {
    List<String> lines = yaml.lines().limit(line).toList();
    for (int i = 0; i < lines.size(); i++) {
      String text = lines.get(i).strip();
      if (text.isEmpty() || text.startsWith("#")) continue;
      if (!TITLE.matcher(text).matches()) break;
      throw new InputException(
          file + ":" + (i + 1),
          "this is not valid YAML: " + Names.quote(text) + " is neither a key nor a comment",
          "Put # before a title, or a colon after a key");
    }
    if (lines.size() == line && CURLY_QUOTES.matcher(lines.get(line - 1)).find())
      throw curlyQuotes(file + ":" + line);
  }

  /** The refusal of text in the quotes that a word processor types. */
  static InputException curlyQuotes(String place) {
    return new InputException(
        place, "YAML takes curly quotes for a part of the text", "Use straight quotes");
  }

  /** Whether two values have only a comma between their digits, as 1 and 5 have in 1,5. */
  static boolean areOneNumber(Event before, Event after) {
    if (!(before instanceof ScalarEvent left && after instanceof ScalarEvent right)) return false;
    String whole = left.getValue();
    String fraction = right.getValue();
    return left.isPlain()
        && right.isPlain()
        && gap(before, after) == 1
        && !whole.isEmpty()
        && Character.isDigit(whole.charAt(whole.length() - 1))
        && !fraction.isEmpty()
        && Character.isDigit(fraction.charAt(0))
        // The comma of max(1,0) separates two arguments.
        && whole.lastIndexOf('(') <= whole.lastIndexOf(')');
  }

  /** The number of characters between two values, or 0 if they are not on one line. */
  static int gap(Event before, Event after) {
    Mark end = before.getEndMark().orElseThrow();
    Mark start = after.getStartMark().orElseThrow();
    return start.getLine() == end.getLine() ? start.getColumn() - end.getColumn() : 0;
  }
}
