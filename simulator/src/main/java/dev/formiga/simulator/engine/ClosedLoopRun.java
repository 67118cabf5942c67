package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;

/**
 * One class's part in one run of the closed loop. A {@link FleetRun} takes it through each step.
 */
public interface ClosedLoopRun {
  /** Measures the state at a step. */
  StepStats observe(StepContext step);

  /** Lets the agents act, and moves to the next state, unless it is the last step. */
  void act(StepContext step, StepStats stats);

  /** The totals so far. */
  RunTotals totals();

  /** Completes the totals, once the last step is done. */
  void finish();
}
