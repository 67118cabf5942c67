package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;

/** One run of the closed loop. */
public interface ClosedLoopRun {
  /** Measures the state at a step and, unless it is the last step, moves to the next state. */
  StepStats step(StepContext step);

  /** The run's totals, which are complete once the last step is done. */
  RunTotals totals();
}
