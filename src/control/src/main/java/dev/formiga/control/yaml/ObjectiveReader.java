package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.Density;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Tracking;
import dev.formiga.control.model.output.StateOutput;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Space;
import java.util.Optional;

/** Reads a scenario's {@code objective}. */
final class ObjectiveReader {
  private ObjectiveReader() {}

  /** Reads it, given the node of the scenario's named outputs if there is one. */
  static Objective read(Node node, Optional<Node> outputs, Plant plant, StepTimes steps) {
    Schedule schedule = steps.schedule();
    boolean density = node.get("type").choice("density", "track").equals("density");
    Objective.requireSupported(node, plant, schedule);
    Objective objective = density ? density(node) : track(node, outputs, plant, steps);
    objective.requireSteps(schedule.horizon());
    return objective;
  }

  private static Objective density(Node node) {
    Optional<Node> from = node.allow("type", "from").find("from");
    return new Density(node, from.map(step -> step.integer(1, Integer.MAX_VALUE)).orElse(1));
  }

  private static Objective track(Node node, Optional<Node> outputs, Plant plant, StepTimes steps) {
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> node.allow("type", "output", "reference", "weight"));
    double weight = problems.read(() -> node.get("weight").positive(), 1.0);
    Optional<StateOutput> output =
        problems.read(
            () -> Optional.of(output(named(node.get("output"), outputs), plant)), Optional.empty());
    Reference reference =
        problems.require(() -> ReferenceReader.read(node.get("reference"), plant, steps));
    problems.throwIfAny();
    return new Tracking(node, output.orElseThrow(), reference, weight);
  }

  /** The expression of the output that a node names, or else the node itself. */
  private static Node named(Node node, Optional<Node> outputs) {
    return outputs.filter(all -> node.isText()).flatMap(all -> all.find(node.text())).orElse(node);
  }

  /** Reads an expression, a list with a number for each state, or numbers by the states' names. */
  private static StateOutput output(Node node, Plant plant) {
    Space states = plant.states();
    if (node.isText()) return StateOutput.of(node.formula(), plant);
    if (node.isList()) return StateOutput.of(node.numbers(states.size()), plant, node);
    double[] values = new double[states.size()];
    node.entries()
        .forEach((name, value) -> values[Checks.index(value, name, states)] = value.number());
    return StateOutput.of(values, plant, node);
  }
}
