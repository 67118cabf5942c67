package dev.formiga.control.replan;

import dev.formiga.control.scenario.PlanStart;
import java.util.List;

/**
 * One class's spread as a plan's model carries it from step to step. Steps count from the plan's
 * first.
 */
interface SpreadModel {
  /**
   * Shares the agents among the actions. Where the law has none or is not followed, they take the
   * safe action.
   */
  void choose(long step, boolean followsPlan);

  /** Takes the move that {@link #choose} began. */
  void move(long step);

  /**
   * The masses of the move from a step, or else of the states at it, with the values of some
   * outputs.
   */
  Reweighting.Part part(double share, List<String> names, boolean ofPairs, long step);

  /** The class as it is now, for a plan to start from. */
  PlanStart.ClassStart start(int agents);
}
