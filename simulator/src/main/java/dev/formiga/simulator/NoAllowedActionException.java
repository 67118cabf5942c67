package dev.formiga.simulator;

/** Counted agents met a step with no action from the law, where each one's own past matters. */
final class NoAllowedActionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NoAllowedActionException(int step) {
    super("at step " + step + " the law has no action for some agents");
  }
}
