package dev.formiga.simulator.result;

/** What a trial's requirements come to, taken together. */
public enum Conclusion {
  /** Every requirement was met, with a bound. */
  GO("go"),
  /** Some requirement failed. */
  NO_GO("no-go"),
  /** None failed, but there were too few runs to bound them all. */
  TOO_FEW_RUNS("too few runs"),
  /** The scenario has no requirements. */
  NONE("none");

  private final String text;

  Conclusion(String text) {
    this.text = text;
  }

  /** Its name in JSON. */
  public String text() {
    return text;
  }
}
