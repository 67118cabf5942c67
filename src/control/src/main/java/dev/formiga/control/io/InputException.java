package dev.formiga.control.io;

import java.util.List;
import java.util.stream.Collectors;

/** Bad input. The message gives the file, line, cause and fix of each problem. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** One problem. The place is a file, "file:line" or an option; the rest have no full stop. */
  public InputException(String place, String cause, String fix) {
    super(place + ": " + cause + ".\n  " + fix + (fix.endsWith("?") ? "" : "."));
  }

  InputException(List<InputException> problems) {
    super(
        problems.stream().map(Throwable::getMessage).distinct().collect(Collectors.joining("\n")));
  }
}
