package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.TimeKeys;
import dev.formiga.control.internal.series.Between;
import dev.formiga.control.internal.series.ColumnKeys;
import dev.formiga.control.model.LogFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the keys that say how to read a column of a table, or a table's times. */
final class ColumnReader {
  private ColumnReader() {}

  /** Reads {@code {file, column, time, ...}}. */
  static ColumnKeys column(Node node, StepTimes steps) {
    node.allow(
        "file", "column", "time", "unit", "from", "zone", "format", "between", "scale", "offset",
        "empty");
    String between =
        node.find("between").map(key -> key.choice("linear", "hold", "mean")).orElse("linear");
    return new ColumnKeys(
        node.get("file").toFile(),
        node.get("column").text(),
        time(node, steps),
        node.find("from").map(Node::text).orElse(null),
        Between.valueOf(between.toUpperCase(Locale.ROOT)),
        node.numberOr("scale", 1),
        node.numberOr("offset", 0),
        node.find("empty").map(Node::number).orElse(null));
  }

  /** Reads a scenario's {@code log}. */
  static LogFormat log(Node node, StepTimes steps) {
    LogFormat log =
        LogFormat.of(time(node.allow("time", "unit", "zone", "format", "columns"), steps));
    for (Map.Entry<String, Node> column : node.entriesUnder("columns").entrySet())
      log = log.withColumn(column.getKey(), column.getValue().text());
    return log;
  }

  /** Reads a node's {@code time}, {@code unit}, {@code zone} and {@code format}. */
  static TimeKeys time(Node node, StepTimes steps) {
    for (String key : List.of("unit", "from", "zone", "format")) {
      if (node.has(key) && !node.has("time"))
        throw node.get(key)
            .error(
                node.path() + " has " + key + " but no time",
                "Add time, with the header or the position of the time column");
    }
    return new TimeKeys(
        node,
        node.path(),
        node.find("time").map(ColumnReader::parts).orElse(List.of()),
        node.find("unit").map(TimeReader::unit).orElse(0.0),
        node.find("zone").map(TimeReader::zone).orElse(null),
        node.find("format").map(TimeReader::format).orElse(null),
        steps.start(),
        steps.schedule().period());
  }

  private static List<String> parts(Node node) {
    if (!node.isList()) return List.of(node.text());
    if (node.items().isEmpty()) throw node.error(node.path() + " is empty", "Name a column");
    return node.items().stream().map(Node::text).toList();
  }
}
