package dev.formiga.control.scenario;

import java.util.List;

/**
 * Where a plan takes over a run.
 *
 * @param step the step of the run that is the plan's step 0
 * @param classes an entry for each class of the fleet
 */
public record PlanStart(long step, List<ClassStart> classes) {
  /**
   * One class at that step. The arrays are shared: do not change them.
   *
   * @param spread the share of its agents in each state, or nothing to keep the scenario's {@code
   *     initial}. For a plant with no grid, it is each variable's mean, then each one's std, and
   *     under an objective then the matrix of their correlations
   * @param baseline the same, had they followed {@code ideal.action} since the run began, or
   *     nothing to take the spread
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record ClassStart(int agents, double[] spread, double[] baseline) {
    /** The number of points that follow a class of continuous states under an objective. */
    public static int points(long agents) {
      return (int) Math.min(Math.max(16 * agents, 1 << 14), 1 << 18);
    }
  }
}
