package dev.formiga.control.feedback;

/** A way in which feedback cannot do what the objective asks. Agents still get frames. */
public enum Concern {
  /** Feedback has stopped pushing towards a reference that the devices keep resisting. */
  FALLS_SHORT(
      "the fleet falls short of its reference, since holding it would cost the devices their comfort",
      "The forecast may be out of date: design again with today's signals, or ask for less"),

  /** Even the strongest tilt leaves the predicted output beyond a limit's margin. */
  LIMIT_AT_RISK(
      "feedback cannot keep the fleet inside its limit's margin, since too many devices have no choice left",
      "Design again with today's signals and devices, or loosen the limit"),

  /** A limit's margins count on readings, and there are none. */
  UNMETERED(
      "there is no fresh reading, so the limit may be passed more often than its risk allows",
      "Restore the meter, or design with simulation.feedback: false");

  private final String what;
  private final String advice;

  Concern(String what, String advice) {
    this.what = what;
    this.advice = advice;
  }

  /** A clause that says what is wrong. */
  public String what() {
    return what;
  }

  /** A sentence, without its full stop, that says what to do. */
  public String advice() {
    return advice;
  }
}
