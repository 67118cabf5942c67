package dev.formiga.control.filter;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file of readings, a row for each step, streamed. Columns carry the names of the sensors and
 * of the plant's action variables; others are ignored. A row's action is the one taken after its
 * reading.
 */
public final class ReadingSeries {
  private final Plant plant;
  private final List<String> sensors;
  private final List<List<String>> symbols;
  private final List<String> actions;
  private final Table table;

  /**
   * Finds the columns, and refuses a file that lacks one or whose times are not those of the steps.
   */
  public ReadingSeries(Scenario scenario, Path file) {
    Sensors given = Filters.sensors(scenario);
    plant = scenario.plant();
    sensors = given.names();
    symbols = given.symbols();
    actions = plant.actions().size() == 1 ? List.of() : plant.actions().variables();
    List<String> columns = new ArrayList<>(sensors);
    columns.addAll(actions);
    table = Table.open(file, columns);
    table.requireConsecutiveSteps(scenario.schedule().period(), Long.MAX_VALUE);
  }

  /**
   * Visits each step with the action that led to it and its reading, as {@link Filter#next} takes
   * them.
   */
  public void forEach(BiConsumer<Input, double[]> visitor) {
    Table.@Nullable TableRow[] before = {null};
    table.forEachStep(
        row -> {
          double[] reading = new double[sensors.size()];
          for (int i = 0; i < reading.length; i++) reading[i] = value(row, i);
          Table.TableRow last = before[0];
          visitor.accept(last == null ? Input.NONE : action(last), reading);
          before[0] = row;
        });
  }

  /** Reads every row, refusing the first bad one, and counts them. */
  public int check() {
    int[] steps = {0};
    forEach((action, reading) -> steps[0]++);
    return steps[0];
  }

  private double value(Table.TableRow row, int column) {
    List<String> known = symbols.get(column);
    if (known.isEmpty()) return row.isMissing(column) ? Double.NaN : row.number(column);
    int symbol = Sensors.symbol(known, row.text(column));
    if (symbol >= 0) return symbol;
    if (row.isMissing(column)) return Double.NaN;
    throw row.error(
        "the sensor "
            + Names.quote(sensors.get(column))
            + " has no value "
            + Names.quote(row.text(column)),
        Names.suggest(row.text(column), known));
  }

  private Input action(Table.TableRow row) {
    Space space = plant.actions();
    if (actions.isEmpty()) return space.size() == 1 ? Input.known(space.point(0)) : Input.NONE;
    double[] point = new double[actions.size()];
    for (int v = 0; v < point.length; v++) {
      int column = sensors.size() + v;
      String text = row.text(column);
      if (text.isEmpty())
        throw row.error(
            "the action " + Names.quote(actions.get(v)) + " is missing",
            "Give the action taken after each reading; only the last row may leave it out");
      point[v] = space instanceof NamedSpace ? space.indexOf(text) : row.number(column);
      if (space instanceof NamedSpace named && point[v] < 0)
        throw row.error(
            "there is no action " + Names.quote(text), Names.suggest(text, named.names()));
      if (plant.hasExactKernel() && space instanceof ProductSpace grid)
        requireListed(grid.axes().get(v), point[v], row, text);
    }
    return Input.known(point);
  }

  /** Refuses a value between an axis's points, for which a kernel has no row. */
  private static void requireListed(Axis axis, double value, Table.TableRow row, String text) {
    if (axis.value(axis.nearest(value)) == value) return;
    throw row.error(
        "the input " + Names.quote(axis.name()) + " is " + text,
        IntStream.range(0, axis.size())
            .mapToObj(i -> Numbers.show(axis.value(i)))
            .collect(Collectors.joining(" or ", "Give ", "")));
  }
}
