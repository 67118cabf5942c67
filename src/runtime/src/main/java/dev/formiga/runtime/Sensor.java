package dev.formiga.runtime;

/** Where an agent reads its own state. */
@FunctionalInterface
public interface Sensor {
  /** No sensor: for a shared plant, whose state comes in the frames. */
  Sensor NONE = state -> false;

  /**
   * Writes the state now, one number for each of the controller's state variables.
   *
   * @return false if it is unknown or stale, which gives the safe action
   */
  boolean read(double[] state);
}
