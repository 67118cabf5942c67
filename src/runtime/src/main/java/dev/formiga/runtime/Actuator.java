package dev.formiga.runtime;

/** Where an agent's actions go. */
@FunctionalInterface
public interface Actuator {
  /**
   * Applies an action, one number for each of the controller's action variables. The array is
   * reused after the call.
   *
   * @param safe true for the safe action, false for one drawn from the law
   */
  void apply(long step, double[] action, boolean safe);

  /**
   * Called once when the agent goes safe and has nothing to apply: its safe action is {@code none},
   * or is nominal and lacks a state.
   */
  default void release(long step) {}
}
