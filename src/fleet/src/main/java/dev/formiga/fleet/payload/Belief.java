package dev.formiga.fleet.payload;

import dev.formiga.control.feedback.Concern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a broadcaster believes, for display.
 *
 * @param estimates one for each state variable, or for a population's output
 * @param concern what keeps feedback from doing as the objective asks, or null if nothing does
 */
public record Belief(List<VariableEstimate> estimates, @Nullable Concern concern) {
  /** A belief with no concern. */
  public Belief(List<VariableEstimate> estimates) {
    this(estimates, null);
  }

  /** Copies the list. */
  public Belief {
    estimates = List.copyOf(estimates);
  }

  /** The concern of a belief, or null if there is no belief or it has none. */
  public static @Nullable Concern concernOf(@Nullable Belief belief) {
    return belief == null ? null : belief.concern;
  }

  /**
   * One quantity. A named state is its position in the list of names.
   *
   * @param std 0 where the reading is taken as exact
   * @param target the value wanted, or NaN if the payload source does not know it
   */
  public record VariableEstimate(String name, double mean, double std, double target) {}
}
