package dev.formiga.control.yaml;

import dev.formiga.control.internal.series.ColumnKeys;
import dev.formiga.control.internal.series.ColumnSeries;
import dev.formiga.control.internal.series.StepSeries;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.Objective;

/** Reads the values that a fleet's output should follow. */
final class ReferenceReader {
  private ReferenceReader() {}

  /**
   * Reads an expression, a list or a column. A list, or a column with no times, starts at the
   * output's first step.
   */
  static Reference read(Node node, Plant plant, StepTimes steps) {
    int moves = steps.schedule().steps();
    if (node.isText()) return Reference.of(node.formula(), plant.scope());
    RunWindow window = steps.windowOf(node);
    if (node.isList() && steps.replans() && !steps.schedule().isEndless())
      return Reference.ofTable(
          first -> window.apply(StepSeries.of(node.numbers(), first, node), first)::at, node);
    if (node.isList()) return Reference.of(node.numbers(moves), node);
    if (steps.schedule().isEndless()) throw Objective.namesTime(node);
    ColumnKeys column = ColumnReader.column(node, steps);
    long lastMove = (window.cycle() > 0 ? window.cycle() : window.first() + moves) - 1;
    return Reference.ofTable(
        first -> window.apply(ColumnSeries.read(column, first, lastMove + first), first)::at, node);
  }
}
