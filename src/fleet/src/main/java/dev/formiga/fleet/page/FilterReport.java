package dev.formiga.fleet.page;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.filter.output.EstimateRecorder;
import dev.formiga.control.filter.output.FilterSummary;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A page with a run's readings, estimates, bands and ESS. A long series is drawn at every k-th
 * step.
 */
public final class FilterReport implements EstimateRecorder {
  private static final int MAX_POINTS = 2000;
  private static final int MAX_CHARTS = 24;

  private final Scenario scenario;
  private final Sensors sensors;
  private final int stride;

  // These four are indexed by the variable or the sensor, and then by the point.
  private final double[][] mean;
  private final double[][] low;
  private final double[][] high;
  private final double[][] readings;

  // These two cover all the steps that a point stands for.
  private final double[] minEss;
  private final BitSet collapsed = new BitSet();

  /** A report on a series of a given length. */
  public FilterReport(Scenario scenario, int steps) {
    this.scenario = scenario;
    sensors = Filters.sensors(scenario);
    stride = (steps - 1) / MAX_POINTS + 1;
    int points = (steps - 1) / stride + 1;
    mean = new double[Math.min(MAX_CHARTS, scenario.plant().states().dimension())][points];
    low = new double[mean.length][points];
    high = new double[mean.length][points];
    readings = new double[Math.min(MAX_CHARTS, sensors.names().size())][points];
    minEss = new double[points];
    Arrays.fill(minEss, Double.POSITIVE_INFINITY);
  }

  @Override
  public void record(Filter filter, double[] reading) {
    int point = filter.step() / stride;
    boolean collapse = filter.outcome().isCollapse();
    if (collapse) collapsed.set(point);
    if (filter instanceof ParticleFilter particles)
      minEss[point] = Math.min(minEss[point], particles.ess());
    if (filter.step() % stride != 0) return;
    for (int v = 0; v < mean.length; v++) {
      double[] band = filter.quantiles(v, 0.05, 0.95);
      mean[v][point] = drawnNear(v, filter.mean(v), point == 0 ? Double.NaN : mean[v][point - 1]);
      double turns = mean[v][point] - filter.mean(v);
      low[v][point] = band[0] + turns;
      high[v][point] = band[1] + turns;
    }
    // A wild reading would flatten the chart; a shaded step shows where it was.
    boolean hidden = filter.outcome().isRejection();
    for (int i = 0; i < readings.length; i++) {
      int v = sensors.measured(i);
      readings[i][point] = hidden ? Double.NaN : reading[i];
      if (v >= 0 && v < mean.length)
        readings[i][point] = drawnNear(v, readings[i][point], mean[v][point]);
    }
  }

  /**
   * A periodic variable is drawn in the turn of a neighbouring value, so that its line has no jump.
   */
  private double drawnNear(int variable, double value, double neighbour) {
    Axis circle = scenario.plant().states().circle(variable);
    return circle == null ? value : Circular.near(circle, value, neighbour);
  }

  /** Writes the page of a finished run. */
  public void write(Path file, Path source, Filter filter, FilterSummary summary)
      throws IOException {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("scenario", String.valueOf(scenario.location().file().getFileName()));
    data.put("source", String.valueOf(source.getFileName()));
    data.put("summary", summary.summary(filter));
    data.put("warnings", summary.warnings(filter));
    data.put("stride", stride);
    data.put("collapsed", collapsed.stream().toArray());
    data.put(
        "omitted",
        scenario.plant().states().dimension()
            + sensors.names().size()
            - mean.length
            - readings.length);
    data.put("variables", variables());
    data.put("sensors", IntStream.range(0, readings.length).mapToObj(this::sensor).toList());
    if (filter instanceof ParticleFilter particles)
      data.putAll(Map.of("ess", minEss, "particles", particles.particles()));
    new Page(FilterReport.class, "filter.js").write(file, data);
  }

  private List<Map<String, ?>> variables() {
    List<Map<String, ?>> variables = new ArrayList<>();
    for (int v = 0; v < mean.length; v++) {
      variables.add(
          Map.of(
              "name",
              scenario.plant().states().variables().get(v),
              "mean",
              mean[v],
              "low",
              low[v],
              "high",
              high[v]));
    }
    return variables;
  }

  private Map<String, ?> sensor(int i) {
    return Map.of(
        "name",
        sensors.names().get(i),
        "values",
        readings[i],
        "variable",
        sensors.measured(i),
        "symbols",
        sensors.symbols().get(i));
  }
}
