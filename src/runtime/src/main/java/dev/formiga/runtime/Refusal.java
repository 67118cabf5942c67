package dev.formiga.runtime;

/**
 * One reason why something cannot be done.
 *
 * @param place a file, "file:line" or an option
 * @param cause what is wrong, with no full stop
 * @param fix what to do about it, with no full stop
 */
public record Refusal(String place, String cause, String fix) {
  /** The three as two lines for people. */
  public String message() {
    return place + ": " + cause + ".\n  " + fix + (fix.endsWith("?") ? "" : ".");
  }
}
