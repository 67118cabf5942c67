package dev.formiga.runtime.expr;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parser's place in a text. White space between tokens is passed over. */
public final class Cursor {
  private final String text;
  private int at;

  /** Starts at the first character. */
  public Cursor(String text) {
    this.text = text;
  }

  /** Whether anything is left. */
  public boolean more() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) at++;
    return at < text.length();
  }

  /** Passes a token if it comes next, and says whether it did. */
  public boolean take(String token) {
    if (!more() || !text.startsWith(token, at)) return false;
    at += token.length();
    return true;
  }

  /** Passes the letters, digits and {@code others} that come next, and returns them. */
  public String word(String others) {
    more();
    int start = at;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || others.indexOf(text.charAt(at)) >= 0)) {
      at++;
    }
    return text.substring(start, at);
  }

  /**
   * Passes what matches a pattern here and returns it, or else an empty text.
   *
   * @param initials the characters with which a match can begin, which spare most attempts
   */
  String match(String initials, Pattern pattern) {
    if (!more() || initials.indexOf(text.charAt(at)) < 0) return "";
    Matcher found = pattern.matcher(text).region(at, text.length());
    if (!found.lookingAt()) return "";
    at = found.end();
    return found.group();
  }

  /** What comes next, for a message. */
  String next() {
    return more() ? "\"" + Character.toString(text.codePointAt(at)) + '"' : "the end";
  }

  /** The number of the character that it has reached, from 1. */
  public int column() {
    return at + 1;
  }
}
