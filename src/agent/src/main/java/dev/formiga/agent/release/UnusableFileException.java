package dev.formiga.agent.release;

import java.io.IOException;
import java.nio.file.Path;

/** A key file or state folder that cannot be used. The message names it, the cause and the fix. */
public final class UnusableFileException extends IOException {
  private static final long serialVersionUID = 1L;

  UnusableFileException(Path file, String cause, String fix) {
    super(file + ": " + cause + ".\n  " + fix + ".");
  }
}
