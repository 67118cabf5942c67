package dev.formiga.control.yaml;

import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.series.ColumnSeries;
import dev.formiga.control.internal.series.HorizonSeries;
import dev.formiga.control.internal.series.StepSeries;
import java.util.ArrayList;
import java.util.List;

/** Reads a scenario's {@code signals}. */
final class SignalReader {
  private SignalReader() {}

  /** Reads every signal, and reports together the problems of all. */
  static List<Signal> readAll(Node node, StepTimes steps) {
    List<Signal> signals = new ArrayList<>();
    ErrorCollector problems = new ErrorCollector();
    node.entries()
        .forEach((name, value) -> problems.check(() -> signals.add(read(name, value, steps))));
    problems.throwIfAny();
    return signals;
  }

  /** Reads a number, an expression, a list or a column. */
  static Signal read(String name, Node node, StepTimes steps) {
    if (node.isText()) return Signal.of(name, node.formula());
    StepSeries series =
        node.isList()
            ? StepSeries.of(node.numbers(), 0, node)
            : ColumnSeries.read(ColumnReader.column(node, steps), 0, Long.MAX_VALUE);
    return Signal.of(
        name, node, HorizonSeries.of(steps.windowOf(node).ofSignal(series), steps.schedule()));
  }
}
