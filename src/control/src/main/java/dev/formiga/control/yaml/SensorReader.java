package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Formula;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;

/** Reads and checks the forms of {@code sensor}. */
public final class SensorReader {
  private final Plant plant;
  private final Set<String> taken = new HashSet<>();

  public SensorReader(Plant plant) {
    this.plant = plant;
  }

  /** Named sensors; or, with no name, one {@code {C, noise}} or one {@code {table}}. */
  public List<Sensors.Channel> read(Node node) {
    if (node.entries().isEmpty())
      throw node.error("sensor is empty", "Add one, as in y: {mean: x, std: 0.1}");
    if (node.find("C").filter(c -> !c.isMap()).isPresent())
      return List.of(linear(node, Optional.empty()));
    if (node.find("table").filter(table -> !table.isMap()).isPresent())
      return List.of(discrete(node, "y"));
    List<Sensors.Channel> channels = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    node.entries().forEach((name, spec) -> problems.check(() -> channels.add(channel(name, spec))));
    problems.throwIfAny();
    return List.copyOf(channels);
  }

  private Sensors.Channel channel(String name, Node spec) {
    if (spec.has("C")) return linear(spec, Optional.of(name));
    return spec.has("table") ? discrete(spec, name) : scalar(spec, name);
  }

  private List<String> claim(Node node, List<String> names) {
    for (String name : names) {
      if (!taken.add(name))
        throw node.error("two readings are named " + Names.quote(name), "Rename one");
    }
    Limits.require(node.place(), taken.size(), Limits.VARIABLES, "sensors", "Use fewer");
    return names;
  }

  private Sensors.Scalar scalar(Node node, String name) {
    node.allow("mean", "std", "student");
    List<String> slots = new ArrayList<>(plant.states().variables());
    slots.add("t");
    Expression mean = Formula.read(node.get("mean")).bind(slots, plant.constants());
    Expression std = Formula.read(node.get("std")).bind(slots, plant.constants());
    if (mean instanceof Expression.Constant fixed && !Double.isFinite(fixed.value())) {
      throw node.get("mean")
          .error(node.path() + ".mean is " + Numbers.show(fixed.value()), "Give a finite number");
    }
    if (std instanceof Expression.Constant fixed
        && !(fixed.value() > 0 && Double.isFinite(fixed.value()))) {
      throw node.get("std")
          .error(
              node.path() + ".std is " + Numbers.show(fixed.value()),
              "Give the sensor's error, above 0");
    }
    double degrees = node.find("student").map(Node::positive).orElse(Double.POSITIVE_INFINITY);
    return new Sensors.Scalar(claim(node, List.of(name)), mean, std, degrees);
  }

  private Sensors.Linear linear(Node node, Optional<String> name) {
    node.allow("C", "noise", "names");
    if (!(plant instanceof LinearPlant))
      throw node.error("{C, noise} is for a linear plant", "Write each sensor as y: {mean, std}");
    Matrix c = Matrix.read(node.get("C"));
    int m = c.require(c.rows(), plant.states().dimension(), node.get("C")).rows();
    List<String> numbered =
        IntStream.rangeClosed(1, m).mapToObj(i -> name.orElse("y") + i).toList();
    List<String> names =
        node.has("names")
            ? node.get("names").texts(m)
            : m == 1 && name.isPresent() ? List.of(name.get()) : numbered;
    claim(node, names);
    SimpleMatrix noise = MultivariateNormal.covariance(node.get("noise"), m);
    if (!MatrixFeatures_DDRM.isPositiveDefinite(noise.getDDRM())) {
      throw node.get("noise")
          .error(
              node.path() + ".noise is not positive definite",
              "Give every reading some error of its own");
    }
    return new Sensors.Linear(names, new SimpleMatrix(c.values()), noise);
  }

  private Sensors.Discrete discrete(Node node, String name) {
    node.allow("table", "values");
    if (plant instanceof LinearPlant)
      throw node.error(
          "a table needs a plant with a list of states",
          "Write the sensor as {mean, std} or {C, noise}");
    Matrix matrix = Matrix.read(node.get("table"));
    int k = matrix.require(plant.states().size(), matrix.columns(), node.get("table")).columns();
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
    return new Sensors.Discrete(claim(node, List.of(name)), List.copyOf(symbols), List.of(byState));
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
