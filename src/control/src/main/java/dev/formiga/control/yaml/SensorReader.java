package dev.formiga.control.yaml;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.files.Matrix;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.scenario.ScenarioBuilder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads and checks the forms of {@code sensor}. */
final class SensorReader {
  private final Plant plant;
  private final ScenarioBuilder builder;

  SensorReader(Plant plant, ScenarioBuilder builder) {
    this.builder = builder;
    this.plant = plant;
  }

  /** Reads named sensors; or, with no name, one {@code {C, noise}} or one {@code {table}}. */
  void read(Node node) {
    if (node.entries().isEmpty())
      throw node.error("sensor is empty", "Add one, as in y: {mean: x, std: 0.1}");
    if (node.find("C").filter(c -> !c.isMap()).isPresent()) {
      builder.sensor(linear(node, Optional.empty()), node);
    } else if (node.find("table").filter(table -> !table.isMap()).isPresent()) {
      builder.sensor(discrete(node, "y"), node);
    } else {
      ErrorCollector problems = new ErrorCollector();
      node.entries()
          .forEach((name, spec) -> problems.check(() -> builder.sensor(channel(name, spec), spec)));
      problems.throwIfAny();
    }
  }

  private Sensors.Channel channel(String name, Node spec) {
    if (spec.has("C")) return linear(spec, Optional.of(name));
    return spec.has("table") ? discrete(spec, name) : scalar(spec, name);
  }

  private Sensors.Scalar scalar(Node node, String name) {
    node.allow("mean", "std", "student");
    return Sensors.Scalar.of(
        name,
        NormalFormula.parse(node.get("mean").text(), node.get("std").text(), node),
        node.find("student").map(Node::positive).orElse(Double.POSITIVE_INFINITY),
        plant);
  }

  private Sensors.LinearChannel linear(Node node, Optional<String> name) {
    node.allow("C", "noise", "names");
    if (!(plant instanceof LinearPlant))
      throw node.error("{C, noise} is for a linear plant", "Write each sensor as y: {mean, std}");
    Matrix c = node.get("C").matrix();
    int m = c.rows();
    List<String> numbered =
        IntStream.rangeClosed(1, m).mapToObj(i -> name.orElse("y") + i).toList();
    List<String> names =
        node.has("names")
            ? node.get("names").texts(m)
            : m == 1 && name.isPresent() ? List.of(name.get()) : numbered;
    return Sensors.LinearChannel.of(
        names, c.values(), node.get("noise").matrix().values(), plant, node);
  }

  private Sensors.Discrete discrete(Node node, String name) {
    node.allow("table", "values");
    if (plant instanceof LinearPlant)
      throw node.error(
          "a table needs a plant with a list of states",
          "Write the sensor as {mean, std} or {C, noise}");
    Matrix matrix = node.get("table").matrix();
    int k = matrix.columns();
    Checks.shape(node.get("table"), matrix.values(), plant.states().size(), k);
    List<String> numbered = IntStream.range(0, k).mapToObj(Integer::toString).toList();
    List<String> symbols =
        node.has("values")
            ? node.get("values").texts(k)
            : matrix.columnLabels().isEmpty() ? numbered : matrix.columnLabels();
    if (Set.copyOf(symbols).size() < k)
      throw node.error(node.path() + " has a value twice", "Name each column of the table once");
    if (!symbols.equals(matrix.columnLabels())
        && Set.copyOf(symbols).equals(Set.copyOf(matrix.columnLabels()))) {
      throw node.error(
          node.path() + ".values is not in the order of the table's header",
          "Remove it, since the header names the values");
    }
    double[][] rows = matrix.values();
    RowSums.normalize(
        rows, matrix::place, i -> "row " + (i + 1) + " of the sensor's table", "a state");
    double[][] byState = new double[rows.length][];
    for (int i = 0; i < rows.length; i++) {
      int state = stateOf(matrix, i);
      if (byState[state] != null)
        throw new InputException(matrix.place(i), "this state has two rows", "Keep one");
      byState[state] = rows[i];
    }
    return new Sensors.Discrete(List.of(name), List.copyOf(symbols), List.of(byState));
  }

  private int stateOf(Matrix matrix, int row) {
    if (matrix.rowLabels().isEmpty()) return row;
    String label = matrix.rowLabels().get(row);
    int state = plant.states().indexOf(label);
    if (state >= 0) return state;
    throw new InputException(
        matrix.place(row),
        "there is no state " + Names.quote(label),
        "Label each row with a state's name, or remove the labels");
  }
}
