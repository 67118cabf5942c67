package dev.formiga.simulator.log;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import dev.formiga.simulator.log.LoggedMeters.Level;
import dev.formiga.simulator.log.LoggedMeters.Meter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a log's charts over time. Each point stands for a run of steps, and keeps its extremes.
 */
final class LogCharts {
  static final int POINTS = 600;
  private static final int MAX_CHARTS = 24;
  private static final int MAX_NAMES = 32;

  private final List<Chart> charts = new ArrayList<>();
  private final BitSet used = new BitSet();
  private final LogRows rows;
  private int omitted;

  private record Chart(String kind, String name, List<String> names, List<Line> lines) {}

  /** One series of a chart, whose role says how the page draws it. */
  private static final class Line {
    final String role;
    final String label;
    final ToDoubleFunction<LoggedStep> value;
    final double[] sum = new double[POINTS];
    final double[] low = new double[POINTS];
    final double[] high = new double[POINTS];
    final long[] count = new long[POINTS];

    Line(String role, String label, ToDoubleFunction<LoggedStep> value) {
      this.role = role;
      this.label = label;
      this.value = value;
      Arrays.fill(low, Double.POSITIVE_INFINITY);
      Arrays.fill(high, Double.NEGATIVE_INFINITY);
    }

    void add(int point, LoggedStep step) {
      double y = value.applyAsDouble(step);
      if (Double.isNaN(y)) return;
      sum[point] += y;
      low[point] = Math.min(low[point], y);
      high[point] = Math.max(high[point], y);
      count[point]++;
    }

    boolean hasValues() {
      return Arrays.stream(count).anyMatch(n -> n > 0);
    }

    Map<String, Object> data(int points) {
      Map<String, Object> data = new LinkedHashMap<>();
      data.put("role", role);
      data.put("label", clip(label, 80));
      data.put(
          "values",
          IntStream.range(0, points).mapToDouble(i -> sum[i] / (double) count[i]).toArray());
      if (Arrays.stream(count).anyMatch(n -> n > 1)) {
        data.put("low", Arrays.copyOf(low, points));
        data.put("high", Arrays.copyOf(high, points));
      }
      return data;
    }
  }

  LogCharts(Scenario scenario, LogRows rows, @Nullable LoggedPlant plant, LoggedMeters meters) {
    this.rows = rows;
    BroadcastColumns.FIRST.forEach(header -> use(rows.broadcastColumn(header)));
    for (int v = 0; plant != null && v < plant.readings.length; v++) addVariable(plant, v);
    for (Meter meter : meters.meters)
      addMeter(meter, meters, scenario.output(meter.name()).isPresent());
    if (plant == null) addColumn("feedback", rows.broadcastColumn(BroadcastColumns.FEEDBACK));
    else
      scenario
          .plant()
          .actions()
          .variables()
          .forEach(name -> addColumn("action", rows.column(name)));
    use(rows.broadcastColumn(BroadcastColumns.REFERENCE));
    for (int column = 0; column < rows.headers.size(); column++) {
      String header = rows.headers.get(column);
      if (!header.endsWith(BroadcastColumns.STD))
        addColumn(header.startsWith(BroadcastColumns.CHANCE) ? "action" : "reading", column);
    }
  }

  private int use(int column) {
    if (column >= 0) used.set(column);
    return column;
  }

  private void addVariable(LoggedPlant plant, int v) {
    int reading = use(plant.readings[v]);
    int estimate = use(plant.estimates[v]);
    List<String> names = plant.states.valueNames(v);
    add(
        new Chart(
            "state",
            plant.states.variables().get(v),
            names.size() > MAX_NAMES
                ? List.of()
                : names.stream().map(name -> clip(name, 40)).toList(),
            List.of(
                new Line("target", "target", step -> plant.target(step, v)),
                new Line(
                    estimate < 0 ? "observed" : "noisy",
                    "read",
                    step -> plant.value(step, reading, v)),
                new Line("observed", "estimated", step -> plant.value(step, estimate, v)))));
  }

  private void addMeter(Meter meter, LoggedMeters meters, boolean isTotal) {
    use(meter.column());
    use(meter.asOutput());
    int planned = use(rows.column(meter.name() + BroadcastColumns.PLANNED));
    List<Line> lines = new ArrayList<>();
    for (Level level : meters.levels) {
      if (!meter.equals(level.meter())) continue;
      use(level.column());
      boolean isReference = level.side().equals(BroadcastColumns.REFERENCE);
      lines.add(new Line(isReference ? "target" : "limit", level.side(), level::at));
    }
    lines.add(new Line("planned", "planned", step -> step.number(planned)));
    lines.add(new Line("observed", "metered", meter::at));
    add(new Chart(isTotal ? "total" : "output", meter.name(), List.of(), lines));
  }

  /** Adds a column that no chart has yet. Its cells that are not numbers are left out. */
  private void addColumn(String kind, int column) {
    if (column < 0 || used.get(column)) return;
    use(column);
    ToDoubleFunction<LoggedStep> value =
        step ->
            step.cells().isNumberOrSwitch(column)
                ? step.cells().numberOrSwitch(column)
                : Double.NaN;
    String name = rows.headers.get(column);
    add(new Chart(kind, name, List.of(), List.of(new Line("observed", name, value))));
  }

  private void add(Chart chart) {
    if (charts.size() < MAX_CHARTS) charts.add(chart);
    else omitted++;
  }

  /** Adds a step to one of the {@link #POINTS}. */
  void add(int point, LoggedStep step) {
    for (Chart chart : charts) {
      for (Line line : chart.lines) line.add(point, step);
    }
  }

  int omitted() {
    return omitted;
  }

  /** The charts that have anything to show, over the first so many points. */
  List<Map<String, Object>> data(int points) {
    List<Map<String, Object>> shown = new ArrayList<>();
    for (Chart chart : charts) {
      List<Map<String, Object>> lines =
          chart.lines.stream().filter(Line::hasValues).map(line -> line.data(points)).toList();
      if (lines.isEmpty()) continue;
      shown.add(
          Map.of(
              "kind",
              chart.kind,
              "name",
              clip(chart.name, 80),
              "names",
              chart.names,
              "lines",
              lines));
    }
    return shown;
  }
}
