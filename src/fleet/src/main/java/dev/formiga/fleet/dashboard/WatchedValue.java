package dev.formiga.fleet.dashboard;

import java.util.List;
import java.util.Map;

/**
 * A state variable, a sensor or an output, as one chart shows it now.
 *
 * @param unit what the chart's upright axis is called
 * @param names the names of the values 0, 1 and so on, or none if the values are numbers
 * @param reading the newest reading, or NaN if there has been none
 * @param readAt when that was taken, in seconds on the broadcaster's clock
 * @param lines the present value of each of the chart's lines, such as {@code target}. The lines
 *     that panels.js knows are drawn, and NaN is a gap
 */
record WatchedValue(
    String name,
    String unit,
    List<String> names,
    double reading,
    double readAt,
    Map<String, Double> lines) {
  static WatchedValue read(JsonFields fields) {
    return new WatchedValue(
        fields.text("name"),
        fields.text("unit"),
        fields.texts("names"),
        fields.number("reading"),
        fields.number("readAt"),
        fields.numbers("lines"));
  }

  Map<String, Object> data() {
    return Map.of(
        "name", name, "unit", unit, "names", names, "reading", reading, "readAt", readAt, "lines",
        lines);
  }
}
