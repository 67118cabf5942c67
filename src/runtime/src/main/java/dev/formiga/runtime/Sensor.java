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

  /**
   * Writes the state now, and marks the actions that cannot be taken now, such as moves into a cell
   * that holds another robot. The agent draws among the others. By default none is blocked.
   *
   * @param blocked an entry for each action, by its index; they are all false at the call
   */
  default boolean read(double[] state, boolean[] blocked) {
    return read(state);
  }
}
