package dev.formiga.runtime.wire;

/** What became of a message on the frame topic. Only a fresh frame is acted on. */
public enum FrameVerdict {
  /** The next frame of the broadcaster being followed, on time. */
  FRESH,
  /** The broker had stored it, so its age is unknown. */
  RETAINED,
  /** It is not a frame, or it is damaged. */
  MALFORMED,
  /** It is meant for another controller. */
  FOREIGN,
  /** It was seen before, or a later one was. */
  REPEATED,
  /** It comes from a broadcaster other than the one being followed. */
  RIVAL,
  /** It was delayed on its way. */
  LATE
}
