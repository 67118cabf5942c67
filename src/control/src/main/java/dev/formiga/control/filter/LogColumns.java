package dev.formiga.control.filter;

import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.ValueCells;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a log's cells into numbers. Its columns are the sensors' readings, then the action's. */
final class LogColumns {
  final List<String> sensors;
  final List<String> actions;
  private final List<List<String>> symbols;
  private final Plant plant;

  /** How the action is given if the log is a broadcaster's, and otherwise null. */
  final @Nullable BroadcastColumns broadcast;

  LogColumns(Plant plant, Sensors given, @Nullable BroadcastColumns broadcast) {
    this.plant = plant;
    this.broadcast = broadcast;
    sensors = given.names();
    symbols = given.symbols();
    if (broadcast != null) actions = broadcast.ofAction();
    else actions = plant.actions().size() == 1 ? List.of() : plant.actions().variables();
  }

  /** A sensor's reading, or NaN if it is missing. */
  double reading(TableRow row, int sensor) {
    List<String> known = symbols.get(sensor);
    if (known.isEmpty()) return row.isMissing(sensor) ? Double.NaN : row.numberOrSwitch(sensor);
    int symbol = Sensors.symbol(known, row.name(sensor));
    if (symbol < 0 && row.isNumberOrSwitch(sensor))
      symbol = Sensors.symbol(known, Numbers.show(row.numberOrSwitch(sensor)));
    if (symbol >= 0) return symbol;
    if (row.isMissing(sensor)) return Double.NaN;
    throw row.error(
        "the sensor "
            + Names.quote(sensors.get(sensor))
            + " has no value "
            + Names.quote(row.text(sensor)),
        Names.suggest(row.text(sensor), known));
  }

  /** The value of an action variable, or NaN if it is missing. */
  double action(TableRow row, int variable) {
    Space space = plant.actions();
    int column = sensors.size() + variable;
    if (broadcast != null) return row.isMissing(column) ? Double.NaN : row.number(column);

    if (ValueCells.isMissing(row, column, space, variable)) return Double.NaN;
    double value = ValueCells.read(row, column, space, variable);
    if (plant.hasExactKernel() && space instanceof ProductSpace grid)
      requireListed(grid.axes().get(variable), value, row, row.text(column));
    return value;
  }

  /** Refuses a value between an axis's points, for which a kernel has no row. */
  private static void requireListed(Axis axis, double value, TableRow row, String text) {
    if (axis.value(axis.nearest(value)) == value) return;
    throw row.error(
        "the input " + Names.quote(axis.name()) + " is " + text,
        IntStream.range(0, axis.size())
            .mapToObj(i -> Numbers.show(axis.value(i)))
            .collect(Collectors.joining(" or ", "Give ", "")));
  }
}
