package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Frame;

/** Where a run stands. */
public enum RunPhase {
  /** At step 0, until there is something to act on. */
  WAITING(Frame.Kind.WAITING),
  /** One step passes each period, whether or not a frame is sent. */
  RUNNING(Frame.Kind.BLIND),
  /** Held at a step by the operator. */
  PAUSED(Frame.Kind.PAUSED),
  /** Ended by the operator. */
  STOPPED(Frame.Kind.STOPPED),
  /** Past its last step. */
  FINISHED(Frame.Kind.FINISHED);

  private static final RunPhase[] ALL = values();

  private final Frame.Kind idleKind;

  RunPhase(Frame.Kind idleKind) {
    this.idleKind = idleKind;
  }

  /** The phase of the run that sent a frame. */
  public static RunPhase of(Frame.Kind kind) {
    for (RunPhase phase : ALL) {
      if (phase.idleKind == kind) return phase;
    }
    return RUNNING;
  }

  /** Whether the run has ended for good. */
  public boolean isOver() {
    return this == STOPPED || this == FINISHED;
  }

  /** Whether agents act as soon as there is something to act on. */
  boolean isLive() {
    return this == WAITING || this == RUNNING;
  }

  /** A number that never falls between one order and the next: not begun, begun, or over. */
  int progress() {
    return isOver() ? 2 : this == WAITING ? 0 : 1;
  }

  /** The kind of a frame with nothing to act on. */
  Frame.Kind idleKind() {
    return idleKind;
  }
}
