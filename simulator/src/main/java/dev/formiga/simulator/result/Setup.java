package dev.formiga.simulator.result;

/**
 * How a trial was run.
 *
 * @param engine "agents", "counts", "fleet" (the broadcaster and agents under virtual time) or
 *     "live"
 * @param onModel true on the design model, false on the true plant
 * @param agents the agents in each run
 * @param runs the independent runs
 * @param steps the steps in each run, which therefore has the states 0 to {@code steps}
 * @param seed what decided every draw
 */
public record Setup(String engine, boolean onModel, long agents, int runs, int steps, long seed) {
  /** The engine of a run in real time. */
  public static final String LIVE = "live";
}
