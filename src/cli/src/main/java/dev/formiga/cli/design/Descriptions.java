package dev.formiga.cli.design;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.stream.Collectors;

/** Describes the parts of scenarios and controllers, each in one line of text. */
final class Descriptions {
  private Descriptions() {}

  static String of(Space space) {
    if (space.dimension() == 0) return "none";
    if (space instanceof NamedSpace named)
      return space.size() + " (" + Names.list(named.names()) + ")";
    if (space instanceof CellSpace cells) return map(cells);
    if (!(space instanceof ProductSpace product) || space.size() == 0)
      return "continuous (" + String.join(", ", space.variables()) + ")";
    if (product.isBinary())
      return space.size() + " (" + String.join(" ", space.variables()) + ", each 0 or 1)";
    return space.size()
        + product.axes().stream()
            .map(Descriptions::of)
            .collect(Collectors.joining("; ", " (", ")"));
  }

  private static String map(CellSpace cells) {
    String floor = "free cells in " + cells.rows() + " rows of " + cells.columns();
    if (cells.extras().dimension() == 0) return cells.size() + " (" + floor + ")";
    return cells.size()
        + cells.extras().axes().stream()
            .map(Descriptions::of)
            .collect(Collectors.joining("; ", " (" + cells.cellCount() + " " + floor + "; ", ")"));
  }

  private static String of(Axis axis) {
    if (!axis.valueNames().isEmpty()) return axis.name() + ": " + Names.list(axis.valueNames());
    return axis.name()
        + ": "
        + axis.size()
        + (axis.isRange() ? " points" : " values")
        + " from "
        + Space.format(axis.min())
        + " to "
        + Space.format(axis.max())
        + (axis.isPeriodic() ? ", periodic" : "");
  }

  static String of(Schedule schedule) {
    String steps =
        schedule.isEndless() ? "infinite" : schedule.horizon() + " steps, then " + schedule.then();
    if (schedule.period() > 0) steps += "; " + Numbers.show(schedule.period()) + " s a step";
    return schedule.start() == null ? steps : steps + "; from " + schedule.start();
  }

  static String signal(String name, List<Double> range) {
    String least = Numbers.show(range.get(0), 6);
    String greatest = Numbers.show(range.get(1), 6);
    return name + (least.equals(greatest) ? " is " + least : " from " + least + " to " + greatest);
  }

  static String safeAction(Controller controller) {
    SafeAction safe = controller.safeAction();
    if (safe instanceof SafeAction.Fixed fixed) return controller.actions().describe(fixed.point());
    if (safe instanceof SafeAction.Nominal) return "nominal";
    return safe instanceof SafeAction.None ? "none" : "not set";
  }
}
