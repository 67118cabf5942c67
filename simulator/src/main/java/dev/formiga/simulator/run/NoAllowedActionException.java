package dev.formiga.simulator.run;

/**
 * Thrown when the law gives counted agents no action. What each does next then depends on its own
 * past, which counts do not keep.
 */
public final class NoAllowedActionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NoAllowedActionException(int step) {
    super("at step " + step + " the law has no action for some agents");
  }
}
