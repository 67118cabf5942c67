package dev.formiga.simulator.run;

/** Counted agents met a step with no action from the law, where each one's own past matters. */
public final class NoAllowedActionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NoAllowedActionException(int step) {
    super("at step " + step + " the law has no action for some agents");
  }
}
