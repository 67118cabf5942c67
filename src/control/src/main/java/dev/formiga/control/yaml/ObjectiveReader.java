package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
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
import java.util.List;
import java.util.Optional;

/** Reads a scenario's {@code objective}. */
final class ObjectiveReader {
  private ObjectiveReader() {}

  /** Reads it, given the node of the scenario's named outputs if there is one. */
  static Objective read(Node node, Optional<Node> outputs, Plant plant, Schedule schedule) {
    boolean density = node.get("type").choice("density", "track").equals("density");
    Objective.requireSupported(node, plant, schedule);
    Objective objective = density ? density(node) : track(node, outputs, plant, schedule);
    objective.requireSteps(schedule.horizon());
    return objective;
  }

  private static Objective density(Node node) {
    Optional<Node> from = node.allow("type", "from").find("from");
    return new Density(node, from.map(step -> step.integer(1, Integer.MAX_VALUE)).orElse(1));
  }

  private static Objective track(
      Node node, Optional<Node> outputs, Plant plant, Schedule schedule) {
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> node.allow("type", "output", "reference", "weight"));
    double weight = problems.read(() -> node.get("weight").positive(), 1.0);
    Optional<StateOutput> output =
        problems.read(
            () -> Optional.of(output(named(node.get("output"), outputs), plant)), Optional.empty());
    Reference reference = problems.require(() -> reference(node.get("reference"), plant, schedule));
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

  /**
   * Reads an expression in t, a list, or {@code {file, column, scale, offset}}, whose row t gives
   * offset + scale · cell for step t.
   */
  static Reference reference(Node node, Plant plant, Schedule schedule) {
    int horizon = schedule.horizon();
    if (node.isText()) return Reference.of(node.formula(), plant, horizon);
    return Reference.of(
        node.isList() ? node.numbers(horizon) : column(node, horizon, schedule.period()), node);
  }

  private static double[] column(Node node, int horizon, double period) {
    node.allow("file", "column", "scale", "offset");
    double scale = node.find("scale").map(Node::number).orElse(1.0);
    double offset = node.find("offset").map(Node::number).orElse(0.0);
    double[] values = new double[horizon];
    int[] rows = {0};
    Table table = Table.open(node.get("file").toFile(), List.of(node.get("column").text()));
    table.requireConsecutiveSteps(period, horizon);
    table.forEachStep(
        row -> {
          if (rows[0] == horizon) return;
          if (row.isMissing(0))
            throw row.error(
                "the reference has no value for step " + (rows[0] + 1), "Give every step a number");
          values[rows[0]++] = offset + scale * row.number(0);
        });
    if (rows[0] == horizon) return values;
    throw node.get("file")
        .error(
            node.path() + " has " + rows[0] + " rows, and the horizon is " + horizon,
            "Give a row for each step, or shorten the horizon");
  }
}
