package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.RunContext;

/**
 * One class's part in one run of the closed loop. A {@link FleetRun} takes it through each step.
 */
public interface ClosedLoopRun {
  /** Measures the state at a step. */
  StepStats observe(StepContext step);

  /** Lets the agents draw their actions, if this run must know them before any class moves. */
  default void decide(StepContext step, StepStats stats) {}

  /** Lets the agents act, and moves to the next state, unless it is the last step. */
  void act(StepContext step, StepStats stats);

  /** Goes on with another plant, objective or controller. The agents stay as they are. */
  void continueIn(RunContext next);

  /** Takes agents out for good, and returns how many are left. */
  int remove(Departure departure);

  /** The totals so far. */
  RunTotals totals();

  /** Completes the totals, once the last step is done. */
  void finish();
}
