package dev.formiga.simulator.report;

import dev.formiga.fleet.page.ChartAxis;
import dev.formiga.fleet.page.MapBlocks;
import dev.formiga.fleet.page.Raster;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SamplePaths;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Some plants moving on their map, or in the plane of two variables: at most 0.8 MB. */
final class Animation {
  /** A position is a whole number up to this, across the picture. */
  private static final int POSITIONS = 9999;

  private static final int PLANE_CELLS = 100;

  private Animation() {}

  static Optional<Map<String, Object>> of(Outcome outcome) {
    SamplePaths paths = outcome.paths();
    Space states = outcome.scenario().plant().states();
    if (paths.steps().length == 0) return Optional.empty();
    if (states instanceof CellSpace cells) {
      MapBlocks blocks = new MapBlocks(cells, DistributionCharts.MAP_SIDE);
      return Optional.of(
          data(
              states,
              paths,
              1,
              blocks.across(),
              0,
              blocks.down(),
              blocks.sum(new double[0]),
              true));
    }
    int[] continuous =
        IntStream.range(0, states.dimension())
            .filter(
                i ->
                    states.size() == 0
                        || (states instanceof ProductSpace product
                            && product.axes().get(i).isRange()))
            .toArray();
    if (continuous.length < 2) return Optional.empty();
    ChartAxis x = axis(states, paths, continuous[0]);
    ChartAxis y = axis(states, paths, continuous[1]);
    return Optional.of(
        data(
            states,
            paths,
            continuous[0],
            x,
            continuous[1],
            y,
            new double[x.count() * y.count()],
            false));
  }

  private static Map<String, Object> data(
      Space states,
      SamplePaths paths,
      int across,
      ChartAxis x,
      int up,
      ChartAxis y,
      double[] floor,
      boolean map) {
    List<int[][]> frames =
        Arrays.stream(paths.points())
            .map(frame -> new int[][] {positions(frame[across], x), positions(frame[up], y)})
            .toList();
    return Map.of(
        "x",
        x.data(),
        "y",
        y.data(),
        "map",
        map,
        "floor",
        Raster.pack(floor),
        "steps",
        paths.steps(),
        "positions",
        POSITIONS,
        "frames",
        frames,
        "turns",
        new double[] {turn(states, across), turn(states, up)});
  }

  /** The length of a periodic variable's range, or 0 for any other variable. */
  private static double turn(Space states, int variable) {
    Axis circle = states.circle(variable);
    return circle == null ? 0 : circle.max() - circle.min();
  }

  /** Scales values to positions along the axis. A plant that diverged gets −1. */
  private static int[] positions(float[] values, ChartAxis axis) {
    double from = axis.values()[0];
    double length = axis.values()[axis.count() - 1] - from;
    return floats(values)
        .mapToInt(
            value ->
                ChartAxis.reaches(value)
                    ? (int) Math.round(Math.max(0, POSITIONS * (value - from) / length))
                    : -1)
        .toArray();
  }

  private static ChartAxis axis(Space states, SamplePaths paths, int variable) {
    DoubleSummaryStatistics seen =
        Arrays.stream(paths.points())
            .flatMapToDouble(frame -> floats(frame[variable]))
            .filter(ChartAxis::reaches)
            .summaryStatistics();
    double margin = seen.getMax() > seen.getMin() ? (seen.getMax() - seen.getMin()) / 20 : 1;
    return ChartAxis.range(
        states.variables().get(variable),
        Math.min(seen.getAverage(), seen.getMin()) - margin,
        Math.max(seen.getAverage(), seen.getMax()) + margin,
        PLANE_CELLS);
  }

  private static DoubleStream floats(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]);
  }
}
