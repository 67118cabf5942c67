package dev.formiga.control.model;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.Schedule;
import java.util.Objects;
import java.util.Optional;

/** A scenario's {@code objective}: a goal for the population, and not for each agent. */
public sealed interface Objective {
  /** Where it stands in the scenario. */
  Node node();

  /**
   * Spread the population as {@code ideal.state}: Σ_{t ≥ from} D(μ_t ‖ S_t).
   *
   * @param from the first step that counts, from 1 to the horizon
   */
  record Density(Node node, int from) implements Objective {
    /** ln S_t over the states, for t from 1 to the horizon. It is −∞ at forbidden states. */
    public double[] logTarget(Scenario scenario, int t) {

      return Objects.requireNonNull(((Ideals.Finite) scenario.ideals()).state())
          .logProbabilitiesAt(t);
    }
  }

  /** Make the mean output follow a signal: weight/2 · Σ (μ_t·output − reference_t)². */
  record Track(Node node, StateOutput output, Reference reference, double weight)
      implements Objective {}

  /** Refuses what the rest of the scenario cannot combine with this objective. */
  default void check(Scenario scenario) {
    Ideals.Finite ideals = (Ideals.Finite) scenario.ideals();
    Distribution state = ideals.state();
    if (scenario.isAveraged()) {
      throw scenario.unsupported(
          "swarm",
          "an objective on a shared plant",
          "Use coupling: independent, or remove the objective");
    }
    Family family = scenario.family();
    if (!(family instanceof Family.Free
        || (family instanceof Family.Bounds && this instanceof Density))) {
      throw scenario.unsupported(
          "controller",
          "this family with a " + node().get("type").text() + " objective",
          "Remove controller; only a density can have one, and only the categorical family");
    }
    if (this instanceof Density && state == null) {
      throw node()
          .error(
              "a density objective has no target", "Give the wanted distribution as ideal.state");
    }
    if (state == null) return;
    if (this instanceof Track) {
      throw state
          .node()
          .error(
              "ideal.state with a track objective is not supported",
              "Remove it, and keep agents in bounds with cost or forbid in ideal.action");
    }
    if (ideals.conditional()) {
      throw state
          .node()
          .error(
              "a density's target that names the step before or the action is not supported",
              "Use only the state's variables and t");
    }
  }

  /** Reads a scenario's {@code objective}. */
  static Objective read(Node node, Plant plant, Schedule schedule) {
    boolean density = node.get("type").choice("density", "track").equals("density");
    if (!(plant instanceof FinitePlant)) {
      throw node.error(
          "an objective on a linear plant is not supported", "Write the plant as equations");
    }
    if (schedule.isEndless()) {
      throw node.error(
          "an objective without a finite horizon is not supported",
          "Give a number of steps as horizon, and then: repeat to run for ever");
    }
    return density ? density(node, schedule.horizon()) : track(node, plant, schedule);
  }

  private static Density density(Node node, int horizon) {
    Optional<Node> given = node.allow("type", "from").find("from");
    int from = given.map(step -> step.integer(1, Integer.MAX_VALUE)).orElse(1);
    if (from <= horizon) return new Density(node, from);
    throw given
        .orElse(node)
        .error(
            "objective.from is " + from + ", after the last step",
            "Give a step from 1 to " + horizon);
  }

  private static Track track(Node node, Plant plant, Schedule schedule) {
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> node.allow("type", "output", "reference", "weight"));
    double weight = problems.read(() -> node.get("weight").positive(), 1.0);
    Optional<StateOutput> output =
        problems.read(
            () -> Optional.of(StateOutput.read(node.get("output"), plant)), Optional.empty());
    Reference reference =
        problems.require(() -> Reference.read(node.get("reference"), plant, schedule));
    problems.throwIfAny();
    return new Track(node, output.orElseThrow(), reference, weight);
  }
}
