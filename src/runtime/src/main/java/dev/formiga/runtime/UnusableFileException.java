package dev.formiga.runtime;

import java.io.IOException;
import java.nio.file.Path;

/** A file or folder that cannot be used. The message names it, the cause and the fix. */
public class UnusableFileException extends IOException {
  private static final long serialVersionUID = 1L;

  private final transient Refusal refusal;

  /** The cause and the fix have no full stop. */
  public UnusableFileException(Path file, String cause, String fix) {
    this(file.toString(), cause, fix);
  }

  UnusableFileException(String name, String cause, String fix) {
    this(new Refusal(name, cause, fix));
  }

  private UnusableFileException(Refusal refusal) {
    super(refusal.message());
    this.refusal = refusal;
  }

  /** The file, the cause and the fix. */
  public Refusal refusal() {
    return refusal;
  }
}
