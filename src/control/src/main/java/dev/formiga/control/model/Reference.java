package dev.formiga.control.model;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.expr.Expression;
import java.util.Arrays;
import java.util.List;

/** The wanted mean output at steps 1 to T. */
public final class Reference {
  private final double[] values;

  private Reference(double[] values) {
    this.values = values;
  }

  /**
   * Reads an expression in t, a list, or {@code {file, column, scale, offset}}, whose row t gives
   * offset + scale · cell for step t.
   */
  static Reference read(Node node, Plant plant, Schedule schedule) {
    int horizon = schedule.horizon();
    double[] values =
        node.isMap()
            ? column(node, horizon, schedule.period())
            : node.isList() ? node.numbers(horizon) : formula(node, plant, horizon);
    for (int i = 0; i < horizon; i++) {
      if (!Double.isFinite(values[i])) {
        throw node.error(
            node.path() + " is " + Numbers.show(values[i]) + " at t=" + (i + 1),
            "Make it finite from t=1 to " + horizon);
      }
    }
    return new Reference(values);
  }

  private static double[] formula(Node node, Plant plant, int horizon) {
    Expression expression = Formula.read(node).bind(List.of("t"), plant.constants());
    double[] values = new double[horizon];
    Arrays.setAll(values, i -> expression.evaluate(new double[] {i + 1}));
    return values;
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

  /** The wanted mean output at step t ≥ 1. Past the horizon it repeats, as a schedule may. */
  public double at(long t) {
    return values[Math.floorMod(t - 1, values.length)];
  }
}
