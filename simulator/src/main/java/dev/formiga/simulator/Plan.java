package dev.formiga.simulator;

/**
 * How to run a trial.
 *
 * @param onModel true for the design model, false for the true plant
 * @param particles the number that the filter uses, or 0 for an exact filter where there is one
 * @param runs the number of runs, or 0 for the scenario's number, or else one that suits the fleet
 * @param steps the number of steps in a run, or 0 for the scenario's number, or else its horizon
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
    /** Agents are counted where they are all alike, and otherwise moved one by one. */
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
    /** The readings themselves, as if they were exact. */
    RAW,
    /** The state itself, which no real broadcaster knows. */
    TRUTH
  }

  /** Returns the default plan, which runs on the true plant. */
  public static Plan of(long seed) {
    return new Plan(Engine.AUTO, false, Estimate.FILTER, 0, 0, 0, seed);
  }

  /** Returns a copy that runs on the design model. */
  public Plan withModel() {
    return new Plan(engine, true, estimate, particles, runs, steps, seed);
  }

  /** Returns a copy with another engine. */
  public Plan withEngine(Engine other) {
    return new Plan(other, onModel, estimate, particles, runs, steps, seed);
  }

  /** Returns a copy whose runs have another number of steps. */
  public Plan withSteps(int count) {
    return new Plan(engine, onModel, estimate, particles, runs, count, seed);
  }

  /** Returns a copy with another number of runs. */
  public Plan withRuns(int count) {
    return new Plan(engine, onModel, estimate, particles, count, steps, seed);
  }
}
