package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.Bins;
import dev.formiga.runtime.space.Axis;
import dev.formiga.simulator.metrics.SeriesBuilder;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The series over time. At most 28 are shown, each with 5 arrays of 400 numbers, which is 1.4 MB.
 */
final class Trajectories {
  private static final int POINTS = 400;
  private static final int SERIES = 28;
  private static final int OF_A_KIND = 12;
  private static final int OF_AN_ACTION_KIND = 6;

  /** The most limits, or parts of a total, that one chart draws. */
  private static final int LINES = 6;

  private Trajectories() {}

  static Map<String, Object> of(Outcome outcome) {
    return of(outcome, outcome.classes().isEmpty() ? SERIES : OF_A_KIND, false);
  }

  /** At most so many of the series of one class. */
  static Map<String, Object> ofClass(Outcome outcome, int most) {
    return of(outcome, most, true);
  }

  private static Map<String, Object> of(Outcome outcome, int most, boolean isClass) {
    Set<String> repeated = repeatedByTotals(outcome.scenario());
    Bins bins = Bins.of(outcome.setup().steps() + 1, POINTS + 1);
    Map<Series.Kind, Integer> seen = new EnumMap<>(Series.Kind.class);
    List<Map<String, Object>> shown = new ArrayList<>();
    for (Series series : outcome.series()) {
      if (series.kind() == Series.Kind.OUTPUT && repeated.contains(series.name())) continue;
      boolean action =
          series.kind() == Series.Kind.ACTION || series.kind() == Series.Kind.ACTION_SHARE;
      int place = seen.merge(series.kind(), 1, Integer::sum);
      if (place <= (action ? OF_AN_ACTION_KIND : OF_A_KIND) && shown.size() < most) {
        Map<String, Object> data = thin(unrolled(series), bins);
        data.put("caption", Captions.of(series, outcome, isClass));
        data.put("levels", lines(series.levels(), bins));
        Series.Band band = series.band();
        if (band != null && series.circle() == null && !series.levels().isEmpty()) {
          data.put("least", bins.min(band.least()));
          data.put("greatest", bins.max(band.greatest()));
        }
        if (series.kind() == Series.Kind.TOTAL)
          data.put("parts", lines(parts(outcome, series.name()), bins));
        shown.add(data);
      }
    }
    return Map.of(
        "steps",
        bins.centres(),
        "width",
        bins.width(),
        "series",
        shown,
        "total",
        outcome.series().size() - repeated.size());
  }

  /** The names of the terms' series that show the same as the chart of a named output's total. */
  private static Set<String> repeatedByTotals(Scenario scenario) {
    Set<String> names = new HashSet<>();
    Objective objective = scenario.objective().orElse(null);
    for (int k = 0; objective != null && k < objective.terms().size(); k++) {
      if (objective
          .terms()
          .get(k)
          .output()
          .filter(output -> output.isTotal() && output.among(scenario.outputs()).isPresent())
          .isPresent()) names.add(SeriesBuilder.nameOfTerm(objective, k));
    }
    return names;
  }

  /** Each class's part of an output's total. */
  private static Map<String, double[]> parts(Outcome outcome, String output) {
    Map<String, double[]> parts = new LinkedHashMap<>();
    outcome
        .classes()
        .forEach(
            (name, own) ->
                own.series().stream()
                    .filter(
                        series ->
                            series.kind() == Series.Kind.TOTAL && series.name().equals(output))
                    .forEach(series -> parts.put(name, series.mean())));
    return parts;
  }

  private static List<Map<String, Object>> lines(Map<String, double[]> byName, Bins bins) {
    return byName.entrySet().stream()
        .limit(LINES)
        .map(
            line ->
                Map.<String, Object>of(
                    "label", clip(line.getKey(), 80), "values", bins.mean(line.getValue())))
        .toList();
  }

  /**
   * A periodic variable's series on a line, where it does not jump at the end of its range. The
   * target and the prediction keep to the turn that the mean is in.
   */
  private static Series unrolled(Series series) {
    Axis circle = series.circle();
    if (circle == null) return series;
    double[] mean = Circular.unroll(circle, series.mean());
    Series.Band band = series.band();
    if (band != null) {
      double[] low = band.low().clone();
      double[] high = band.high().clone();
      for (int t = 0; t < mean.length; t++) {
        low[t] += mean[t] - series.mean()[t];
        high[t] += mean[t] - series.mean()[t];
      }
      band = new Series.Band(band.meaning(), low, high);
    }
    return new Series(
        series.kind(),
        series.name(),
        mean,
        band,
        beside(circle, series.target(), mean),
        beside(circle, series.predicted(), mean));
  }

  private static double @Nullable [] beside(
      Axis circle, double @Nullable [] values, double[] mean) {
    if (values == null) return null;
    return IntStream.range(0, mean.length)
        .mapToDouble(t -> Circular.near(circle, values[t], mean[t]))
        .toArray();
  }

  /**
   * Merges a series' steps into bins. A band keeps its extremes, and a series with no band is given
   * one, so that no spike is lost.
   */
  private static Map<String, Object> thin(Series series, Bins bins) {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("kind", series.kind().name());
    data.put("name", clip(series.name(), 80));
    data.put("mean", bins.mean(series.mean()));
    Series.Band band = series.band();
    if (band == null && bins.width() > 1) {
      band = new Series.Band("least to greatest", series.mean(), series.mean());
    }
    if (band != null) {
      data.put("band", band.meaning());
      data.put("low", bins.min(band.low()));
      data.put("high", bins.max(band.high()));
    }
    if (series.target() != null) data.put("target", bins.mean(series.target()));
    if (series.predicted() != null) data.put("predicted", bins.mean(series.predicted()));
    return data;
  }
}
