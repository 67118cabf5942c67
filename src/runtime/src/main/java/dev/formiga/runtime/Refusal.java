package dev.formiga.runtime;

/**
 * One reason why something cannot be done. Where it names a setting that the caller chose, the name
 * stands between backticks, as in {@code `particles`}.
 *
 * @param place a file, "file:line" or a setting
 * @param cause what is wrong, with no full stop
 * @param fix what to do about it, with no full stop
 */
public record Refusal(String place, String cause, String fix) {
  /** Returns the place and the cause on one line, and the fix on a second. */
  public String message() {
    return place + ": " + cause + ".\n  " + fix + (fix.endsWith("?") ? "" : ".");
  }
}
