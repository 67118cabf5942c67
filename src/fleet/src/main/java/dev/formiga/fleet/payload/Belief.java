package dev.formiga.fleet.payload;

import java.util.List;

/**
 * What a broadcaster believes, for display.
 *
 * @param estimates one for each state variable, or for a population's output
 */
public record Belief(List<VariableEstimate> estimates) {
  /** Copies the list. */
  public Belief {
    estimates = List.copyOf(estimates);
  }

  /**
   * One quantity. A named state is its position in the list of names.
   *
   * @param reading its last reading, or NaN if it is not read directly
   * @param std 0 where the reading is taken as exact
   * @param target the value wanted, or NaN if the payload source does not know it
   */
  public record VariableEstimate(
      String name, double reading, double mean, double std, double target) {}
}
