package dev.formiga.control.model;

import dev.formiga.control.io.Location;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import java.util.Objects;

/** A scenario's {@code objective}: a goal for the population, and not for each agent. */
public sealed interface Objective {
  /** Where it stands in the scenario. */
  Location location();

  /**
   * Spread the population as {@code ideal.state}: Σ_{t ≥ from} D(μ_t ‖ S_t).
   *
   * @param from the first step that counts, from 1 to the horizon
   */
  record Density(Location location, int from) implements Objective {
    /** ln S_t over the states, for t from 1 to the horizon. It is −∞ at forbidden states. */
    public double[] logTarget(Scenario scenario, int t) {

      return Objects.requireNonNull(((Ideals.Finite) scenario.ideals()).state())
          .logProbabilitiesAt(t);
    }
  }

  /** Make the mean output follow a signal: weight/2 · Σ (μ_t·output − reference_t)². */
  record Track(Location location, StateOutput output, Reference reference, double weight)
      implements Objective {}

  /**
   * This objective for a plant that differs in the values of its constants. What is wanted stays.
   */
  default Objective withConstantsOf(Plant plant) {
    return this instanceof Track track
        ? new Track(location(), track.output.withConstantsOf(plant), track.reference, track.weight)
        : this;
  }

  /** Refuses any objective, at a location, if the plant or the schedule cannot have one. */
  static void requireSupported(Location at, Plant plant, Schedule schedule) {
    if (!(plant instanceof FinitePlant)) {
      throw at.error(
          "an objective on a linear plant is not supported", "Write the plant as equations");
    }
    if (schedule.isEndless()) {
      throw at.error(
          "an objective without a finite horizon is not supported",
          "Give a number of steps as horizon, and then: repeat to run for ever");
    }
  }

  /** Refuses this objective if it does not fit a horizon of so many steps. */
  default void requireSteps(int horizon) {
    if (this instanceof Track track) track.reference.requireSteps(horizon);
    if (this instanceof Density density && density.from > horizon) {
      throw location()
          .near("from")
          .error(
              "objective.from is " + density.from + ", after the last step",
              "Give a step from 1 to " + horizon);
    }
  }
}
