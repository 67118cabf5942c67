package dev.formiga.control.yaml;

import dev.formiga.control.internal.series.ColumnSeries;
import dev.formiga.control.internal.series.StepSeries;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import java.util.stream.IntStream;

/** Reads the values that a fleet's output should follow. */
final class ReferenceReader {
  private ReferenceReader() {}

  /** Reads an expression, a list or a column. A list's first number is for step 1. */
  static Reference read(Node node, Plant plant, StepTimes steps) {
    int horizon = steps.schedule().horizon();
    if (node.isText()) return Reference.of(node.formula(), plant, horizon);
    if (node.isList()) return Reference.of(node.numbers(horizon), node);
    StepSeries column = ColumnSeries.read(ColumnReader.column(node, steps), 1, horizon);
    return Reference.of(IntStream.rangeClosed(1, horizon).mapToDouble(column::at).toArray(), node);
  }
}
