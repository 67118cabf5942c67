package dev.formiga.runtime;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import org.jspecify.annotations.Nullable;

/** Why an agent took its safe action. */
public enum SafeReason {
  /** The agent has just started, or has changed its controller while no frames came. */
  STARTING("starting"),
  /** The operator stopped the run. */
  STOPPED("stopped"),
  /** The operator paused the run. */
  PAUSED("paused"),
  /** The run is past its last step. */
  FINISHED("finished"),
  /** The broadcaster has had no reading yet in this run. */
  WAITING("waiting for a reading"),
  /** The time of the plan's first step has not come. */
  BEFORE_START("before the start"),
  /** The broadcaster cannot trust its readings or its clock. */
  BLIND("broadcaster blind"),
  /** No new frame came within the timeout. */
  NO_FRAMES("no frames"),
  /** Frames came, but were delayed on their way. */
  LATE_FRAMES("late frames"),
  /** Frames came, but name a controller that the agent does not have. */
  FOREIGN_FRAMES("frames for another controller"),
  /** Messages came on the frame topic, but were damaged or were not frames. */
  MALFORMED_FRAMES("malformed frames"),
  /** The agent's own state is missing, incomplete or stale. */
  NO_STATE("no state"),
  /** The law has no action for the state. */
  STATE_OUT_OF_RANGE("state out of range"),
  /** The state is too far from the path about which the law was designed. */
  FAR_FROM_PATH("far from the path"),
  /** Every action that the law gives weight to is blocked, and the agent cannot stay. */
  BLOCKED("actions blocked"),
  /** The sensor threw an exception. */
  SENSOR_FAILED("sensor failed"),
  /** The actuator threw an exception when it was given the law's action. */
  ACTUATOR_FAILED("actuator failed"),
  /** A slow sensor or actuator kept the agent from acting within the timeout. */
  STALLED("agent stalled"),
  /** The program that takes the agent's actions has stopped reading them. */
  CONSUMER_STALLED("consumer stalled"),
  /** The agent itself is ending. */
  SHUTTING_DOWN("shutting down");

  private final String text;

  SafeReason(String text) {
    this.text = text;
  }

  /** The reason in a few lower-case words, as an action line gives it. */
  public String text() {
    return text;
  }

  /** The reason that a frame gives for going safe, or null if it is one to act on. */
  static @Nullable SafeReason of(Frame.Kind kind) {
    return switch (kind) {
      case STOPPED -> STOPPED;
      case PAUSED -> PAUSED;
      case FINISHED -> FINISHED;
      case WAITING -> WAITING;
      case BLIND -> BLIND;
      case CLOCK, STATE, LAW, TILT -> null;
    };
  }

  /** The reason for a lack of fresh frames, given what became of the last message. */
  static SafeReason after(FrameVerdict verdict) {
    return switch (verdict) {
      case LATE -> LATE_FRAMES;
      case FOREIGN -> FOREIGN_FRAMES;
      case MALFORMED -> MALFORMED_FRAMES;
      default -> NO_FRAMES;
    };
  }
}
