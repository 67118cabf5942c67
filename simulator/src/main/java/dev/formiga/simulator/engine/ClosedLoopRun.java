package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;

/** One run of the closed loop. */
public interface ClosedLoopRun {
  /** Looks at the state of a step and, unless it is the last, moves on from it. */
  StepStats step(StepContext step);

  /** What it added up to, once the last step is done. */
  RunTotals totals();
}
