package dev.formiga.simulator.report;

import dev.formiga.fleet.page.Bins;
import dev.formiga.fleet.page.ChartAxis;
import dev.formiga.fleet.page.MapBlocks;
import dev.formiga.fleet.page.Raster;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import dev.formiga.simulator.result.StateDistribution;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Predicted against observed distributions: at most 1.2 MB, for a map or for four variables. */
final class DistributionCharts {
  /** The most blocks along a map's side. */
  static final int MAP_SIDE = 200;

  private static final int MAP_BYTES = 800_000;
  private static final int VARIABLES = 4;

  private DistributionCharts() {}

  static Map<String, Object> of(Outcome outcome) {
    List<Map<String, Object>> shown =
        outcome.distributions().stream()
            .limit(VARIABLES)
            .map(one -> of(one, outcome.series()))
            .toList();
    return Map.of("shown", shown, "total", outcome.distributions().size());
  }

  private static Map<String, Object> of(StateDistribution distribution, List<Series> series) {
    int snapshots = distribution.steps().length;
    if (!(distribution.space() instanceof CellSpace cells)) {
      Map<String, Object> data =
          snapshots(distribution, Bins.pick(snapshots, snapshots), shares -> shares);
      data.put("x", axis(distribution.space()).data());
      series.stream()
          .filter(one -> one.kind() == Series.Kind.STATE && one.circle() == null)
          .filter(one -> distribution.space().variables().equals(List.of(one.name())))
          .findFirst()
          .ifPresent(one -> data.putAll(extremes(one, distribution.steps())));
      return data;
    }
    MapBlocks blocks = new MapBlocks(cells, MAP_SIDE);
    int[] picked = Bins.pick(snapshots, MAP_BYTES / (3 * blocks.count()));
    Map<String, Object> data =
        snapshots(distribution, picked, shares -> Raster.pack(blocks.sum(shares)));
    data.put("x", blocks.across().data());
    data.put("y", blocks.down().data());
    data.put("block", blocks.side());
    return data;
  }

  /** A plant beyond the grid is counted at its edge, so the page needs to know how far it was. */
  private static Map<String, double[]> extremes(Series series, int[] steps) {
    Series.Band band = series.band();
    double[] least = band == null ? series.mean() : band.least();
    double[] greatest = band == null ? series.mean() : band.greatest();
    return Map.of(
        "least", Arrays.stream(steps).mapToDouble(t -> least[t]).toArray(),
        "greatest", Arrays.stream(steps).mapToDouble(t -> greatest[t]).toArray());
  }

  private static Map<String, Object> snapshots(
      StateDistribution distribution, int[] picked, Function<double[], Object> form) {
    Function<double[][], List<Object>> pick =
        all -> Arrays.stream(picked).mapToObj(i -> form.apply(all[i])).toList();
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("steps", Arrays.stream(picked).map(i -> distribution.steps()[i]).toArray());
    data.put("observed", pick.apply(distribution.observed()));
    if (distribution.predicted() != null)
      data.put("predicted", pick.apply(distribution.predicted()));
    if (distribution.target() != null) data.put("target", pick.apply(distribution.target()));
    return data;
  }

  private static ChartAxis axis(Space space) {
    if (space instanceof ProductSpace product && product.dimension() == 1) {
      return ChartAxis.of(product.axes().get(0), space.size());
    }
    return ChartAxis.named(
        String.join(" ", space.variables()),
        IntStream.range(0, space.size()).mapToObj(space::name).toList());
  }
}
