package dev.formiga.runtime;

/** A file that cannot be used as a controller. */
public final class ControllerFormatException extends UnusableFileException {
  private static final long serialVersionUID = 1L;

  ControllerFormatException(String name, String cause, String fix) {
    super(name, cause, fix);
  }
}
