package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The parts of a scenario, as its builder has set them. {@link Scenario} describes each one. Every
 * part is immutable, so a copy may share them with the original.
 */
final class ScenarioParts {
  final Location location;
  Plant plant;
  Ideals ideals;
  Schedule schedule = new Schedule(Schedule.ENDLESS, false, 0);
  Swarm swarm = new Swarm(1, false);
  double effort = 1;
  Optional<SafeAction> safeAction = Optional.of(new SafeAction.Unset());
  Family family = Family.FREE;
  Costs costs = Costs.NONE;
  List<NamedOutput> outputs = List.of();
  Optional<Objective> objective = Optional.empty();
  Optional<Sensors> sensors = Optional.empty();
  Simulation simulation = Simulation.PLAIN;
  LogFormat log;
  List<AgentClass> classes = List.of();
  List<Event> events = List.of();
  Optional<Replanning> replanning = Optional.empty();
  Optional<PlanStart> planStart = Optional.empty();
  Optional<MultivariateNormal> correlatedStart = Optional.empty();

  /**
   * The fleet of which the scenario is a class. It has the objective, and says whether robots
   * block.
   */
  Optional<Scenario> fleet = Optional.empty();

  /** Whether a linear plant starts where the ideal action leaves it, whatever the ideals say. */
  boolean startsNominal;

  boolean holds;
  boolean hasHorizon;
  boolean hasIdealState;
  boolean isVariant;

  /** The defaults for a plant. */
  ScenarioParts(Plant plant, Location location) {
    this.plant = plant;
    this.location = location;
    log = new LogFormat(location);
    if (plant.isGridless()) family = Family.AboutPath.PLAIN;
    ideals =
        plant instanceof FinitePlant || plant.isGridless()
            ? new Ideals.Finite(
                null,
                overActions(location, any -> {}),
                overStates(location, List.of(), any -> {}),
                false)
            : new Ideals.Normal(
                null,
                null,
                MultivariateNormal.origin(plant.isMixed() ? 1 : plant.states().dimension()));
  }

  /** A copy, which can be changed without changing the original. */
  ScenarioParts(ScenarioParts other) {
    location = other.location;
    plant = other.plant;
    ideals = other.ideals;
    schedule = other.schedule;
    swarm = other.swarm;
    effort = other.effort;
    safeAction = other.safeAction;
    family = other.family;
    costs = other.costs;
    outputs = other.outputs;
    objective = other.objective;
    sensors = other.sensors;
    simulation = other.simulation;
    log = other.log;
    classes = other.classes;
    events = other.events;
    replanning = other.replanning;
    planStart = other.planStart;
    correlatedStart = other.correlatedStart;
    fleet = other.fleet;
    startsNominal = other.startsNominal;
    holds = other.holds;
    hasHorizon = other.hasHorizon;
    hasIdealState = other.hasIdealState;
    isVariant = other.isVariant;
  }

  void takePlantAsIdealState() {
    if (ideals instanceof Ideals.Finite finite)
      ideals = new Ideals.Finite(null, finite.action(), finite.initial(), false);
    if (ideals instanceof Ideals.Normal linear)
      ideals = new Ideals.Normal(null, linear.action(), linear.initial());
    hasIdealState = true;
  }

  Distribution overStates(Location at, List<String> given, Consumer<Distribution.Builder> factors) {
    return Distribution.of(at, plant.states(), given, plant.scope(), factors);
  }

  Distribution overActions(Location at, Consumer<Distribution.Builder> factors) {
    return Distribution.of(
        at, plant.actions(), Lists.plus(plant.states().variables(), "t"), plant.scope(), factors);
  }
}
