package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.output.StateOutput;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.runtime.Schedule;
import java.util.Optional;

/**
 * A scenario's {@code objective}: a goal for the population, and not for each agent. Each kind
 * supplies its own checks, its loss for the solver and its figure for the simulator.
 */
public interface Objective {
  /** Where it stands in the scenario. */
  Location location();

  /** Refuses this objective if it does not fit a horizon of so many steps. */
  void requireSteps(int horizon);

  /** Whether the solver can meet this objective within a family of laws. */
  boolean supports(Family family);

  /** Refuses ideals that do not fit this objective. */
  void requireIdeals(Ideals.Finite ideals);

  /** The loss that the solver minimises beside the actions' divergence. */
  PopulationLoss loss(HorizonModel model, Ideals.Finite ideals);

  /** The figure by which a simulation shows how well the objective is met. */
  ObjectiveFigure figure();

  /** Measures a fleet at one step of a simulation, from step 1 on. */
  Score score(FleetStep fleet);

  /**
   * How a fleet does at one step.
   *
   * @param loss what the step adds to the cost
   * @param value what the step gives to the {@link #figure}
   */
  record Score(double loss, double value) {}

  /** What each agent adds to the mean that a broadcaster reads, if the objective has one. */
  default Optional<StateOutput> output() {
    return Optional.empty();
  }

  /** The signal towards which feedback steers the mean {@link #output}, if there is one. */
  default Optional<Reference> reference() {
    return Optional.empty();
  }

  /**
   * The first step at which {@code ideal.state} is the population's target, if it is that and not
   * each agent's own ideal. Only such an objective is shown the fleet's states in a simulation.
   */
  default Optional<Integer> firstTargetStep() {
    return Optional.empty();
  }

  /**
   * This objective for a plant that differs in the values of its constants. What is wanted stays.
   */
  default Objective withConstantsOf(Plant plant) {
    return this;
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
}
