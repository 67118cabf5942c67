package dev.formiga.simulator;

/**
 * How to run a trial.
 *
 * @param onModel true for the design model, false for the true plant
 * @param particles the filter's, or 0 for an exact filter where there is one
 * @param runs or 0 for the scenario's number, or else one that suits the fleet
 * @param steps or 0 for the scenario's number, or else its horizon
 * @param seed decides every draw, faults included, on any number of threads
 */
public record Plan(
    Engine engine,
    boolean onModel,
    Estimate estimate,
    int particles,
    int runs,
    int steps,
    long seed) {
  /** How agents are moved. */
  public enum Engine {
    /** Counts where they apply, and else agents. */
    AUTO,
    /** Each agent makes its own draws. */
    AGENTS,
    /** Only the number of agents in each state is kept. */
    COUNTS
  }

  /** What the broadcaster of a plant with a {@code sensor} acts on. */
  public enum Estimate {
    /** The filter's estimate. */
    FILTER,
    /** The filter's whole belief. Frames then carry the law. */
    BELIEF,
    /** The readings, taken at their word. */
    RAW,
    /** The state itself, which no real broadcaster knows. */
    TRUTH
  }

  /** The usual trial, on the true plant. */
  public static Plan of(long seed) {
    return new Plan(Engine.AUTO, false, Estimate.FILTER, 0, 0, 0, seed);
  }

  /** The same, on the design model. */
  public Plan withModel() {
    return new Plan(engine, true, estimate, particles, runs, steps, seed);
  }

  /** The same, with an engine. */
  public Plan withEngine(Engine other) {
    return new Plan(other, onModel, estimate, particles, runs, steps, seed);
  }

  /** The same, with a number of runs. */
  public Plan withRuns(int count) {
    return new Plan(engine, onModel, estimate, particles, count, steps, seed);
  }
}
