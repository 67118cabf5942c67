package dev.formiga.runtime;

import java.io.IOException;

/** A file that cannot be used as a controller. The message names it, the cause and the fix. */
public final class ControllerFormatException extends IOException {
  private static final long serialVersionUID = 1L;

  ControllerFormatException(String file, String cause, String fix) {
    super(file + ": " + cause + ".\n  " + fix + ".");
  }
}
