package dev.formiga.simulator.result;

import java.util.List;

/**
 * What the trials of a sweep found.
 *
 * @param key the scenario's dotted key that was varied
 * @param values its value in each trial, as it was given
 * @param outcomes one for each value, in the same order
 * @param designedAgain whether each value had a controller of its own
 */
public record SweepOutcome(
    String key, List<String> values, List<Outcome> outcomes, boolean designedAgain) {
  /** Whether every trial met every requirement. */
  public boolean passed() {
    return outcomes.stream().allMatch(Outcome::passed);
  }
}
