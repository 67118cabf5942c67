package dev.formiga.control.compute;

/** An iteration that did not reach its answer. Nothing is written from it. */
public final class NotConvergedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Says what did not converge and how far it was, then what to try; both with no full stop. */
  public NotConvergedException(String place, String cause, String fix) {
    super(place + ": " + cause + ".\n  " + fix + ".");
  }
}
