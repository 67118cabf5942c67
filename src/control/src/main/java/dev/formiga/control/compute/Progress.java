package dev.formiga.control.compute;

/** Is told how far a long computation has come. */
public interface Progress {
  /** Ignores every report. */
  Progress NONE = (done, total) -> {};

  /** Says that {@code done} of {@code total} units are finished. A total of 0 is not known yet. */
  void report(long done, long total);

  /** Says that an iteration is done. The work ends once the residual has fallen to the target. */
  default void iterated(long iterations, double residual, double target) {
    report(iterations, 0);
  }
}
