package dev.formiga.fleet.page;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.filter.output.EstimateRecorder;
import dev.formiga.control.filter.output.FilterSummary;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A page with a run's readings, estimates, bands and ESS. A long series is drawn as one point for
 * every k steps: the estimate at the first of them, and the least and the greatest reading of all.
 */
public final class FilterReport implements EstimateRecorder {
  private static final int MAX_POINTS = 2000;
  private static final int MAX_CHARTS = 24;

  private final Scenario scenario;
  private final Sensors sensors;
  private final int stride;

  // These five are indexed by the variable or the sensor, and then by the point.
  private final double[][] mean;
  private final double[][] low;
  private final double[][] high;
  private final double[][] leastReading;
  private final double[][] greatestReading;

  /** By variable, for those whose values are names. */
  private final Map<Integer, NamedEstimate> named = new HashMap<>();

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
    leastReading = new double[Math.min(MAX_CHARTS, sensors.names().size())][points];
    greatestReading = new double[leastReading.length][points];
    for (double[] values : leastReading) Arrays.fill(values, Double.POSITIVE_INFINITY);
    for (double[] values : greatestReading) Arrays.fill(values, Double.NEGATIVE_INFINITY);
    for (int v = 0; v < mean.length; v++) {
      List<String> names = scenario.plant().states().valueNames(v);
      if (!names.isEmpty()) named.put(v, new NamedEstimate(v, names, points));
    }
    minEss = Vectors.filled(points, Double.POSITIVE_INFINITY);
  }

  @Override
  public void record(Filter filter, double[] reading) {
    int point = filter.step() / stride;
    boolean collapse = filter.outcome().isCollapse();
    if (collapse) collapsed.set(point);
    if (filter instanceof ParticleFilter particles)
      minEss[point] = Math.min(minEss[point], particles.ess());
    if (filter.step() % stride == 0) recordEstimates(filter, point);
    for (int i = 0; i < leastReading.length; i++) {
      if (Double.isNaN(reading[i])) continue;
      int v = sensors.measured(i);
      double drawn =
          v >= 0 && v < mean.length ? drawnNear(v, reading[i], mean[v][point]) : reading[i];
      leastReading[i][point] = Math.min(leastReading[i][point], drawn);
      greatestReading[i][point] = Math.max(greatestReading[i][point], drawn);
    }
  }

  private void recordEstimates(Filter filter, int point) {
    named.values().forEach(estimate -> estimate.record(filter, point));
    for (int v = 0; v < mean.length; v++) {
      double[] band = filter.quantiles(v, 0.05, 0.95);
      mean[v][point] = drawnNear(v, filter.mean(v), point == 0 ? Double.NaN : mean[v][point - 1]);
      double turns = mean[v][point] - filter.mean(v);
      low[v][point] = band[0] + turns;
      high[v][point] = band[1] + turns;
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
    data.put("points", minEss.length);
    data.put("collapsed", collapsed.stream().toArray());
    data.put(
        "omitted",
        scenario.plant().states().dimension()
            + sensors.names().size()
            - mean.length
            - leastReading.length);
    data.put("variables", variables());
    data.put("sensors", IntStream.range(0, leastReading.length).mapToObj(this::sensor).toList());
    if (filter instanceof ParticleFilter particles)
      data.putAll(Map.of("ess", minEss, "particles", particles.particles()));
    new Page(FilterReport.class, "filter.js").write(file, data);
  }

  private List<Map<String, ?>> variables() {
    List<Map<String, ?>> variables = new ArrayList<>();
    for (int v = 0; v < mean.length; v++) {
      Map<String, Object> data = new LinkedHashMap<>();
      data.put("name", scenario.plant().states().variables().get(v));
      NamedEstimate estimate = named.get(v);
      data.putAll(
          estimate != null
              ? estimate.data()
              : Map.of("mean", mean[v], "low", low[v], "high", high[v]));
      variables.add(data);
    }
    return variables;
  }

  private Map<String, ?> sensor(int i) {
    return Map.of(
        "name",
        sensors.names().get(i),
        "least",
        leastReading[i],
        "greatest",
        greatestReading[i],
        "variable",
        sensors.measured(i),
        "symbols",
        sensors.symbols().get(i));
  }
}
