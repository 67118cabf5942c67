package dev.formiga.control.compute;

/** An iteration that did not reach its answer. Nothing is written from it. */
public final class NotConvergedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * The cause says what did not converge, and the fix says what to try. Neither ends in a full
   * stop.
   */
  public NotConvergedException(String place, String cause, String fix) {
    super(place + ": " + cause + ".\n  " + fix + ".");
  }
}
