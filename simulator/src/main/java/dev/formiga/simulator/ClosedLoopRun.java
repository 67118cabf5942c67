package dev.formiga.simulator;

/** One run of the closed loop. */
interface ClosedLoopRun {
  /** Looks at the state of a step and, unless it is the last, moves on from it. */
  StepStats step(StepContext stage);

  /** What it added up to, once the last step is done. */
  RunTotals score();
}
