package dev.formiga.simulator;

/** One run of the closed loop. */
interface Run {
  /** Looks at the state of a step and, unless it is the last, moves on from it. */
  Tally step(Stage stage);

  /** What it added up to, once the last step is done. */
  Score score();
}
