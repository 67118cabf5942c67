package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.StateDistribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.jspecify.annotations.Nullable;

/** Turns the album's snapshots into distributions that are small enough to draw. */
public final class SnapshotHistograms {
  private static final int MOST_NAMES = 32;
  private static final int MOST_POINTS = 128;
  private static final int LINEAR_POINTS = 61;

  private final TrialContext world;
  private final SnapshotRecorder album;
  private final ModelPrediction forecast;
  private final int snapshots;

  public SnapshotHistograms(TrialContext world, SnapshotRecorder album, ModelPrediction forecast) {
    this.world = world;
    this.album = album;
    this.forecast = forecast;
    snapshots = album.snapshotSteps.length;
  }

  public List<StateDistribution> spreads() {
    if (!world.isFinite())
      return IntStream.range(0, album.samples[0].length).mapToObj(this::ofLinear).toList();
    StateDistribution whole = whole();
    if (world.states instanceof CellSpace) return List.of(whole);
    if (!(world.states instanceof ProductSpace grid) || grid.isBinary())
      return List.of(commonest(whole));
    return IntStream.range(0, Math.min(SnapshotRecorder.VARIABLES, grid.dimension()))
        .mapToObj(v -> along(whole, grid, v))
        .toList();
  }

  private StateDistribution whole() {
    double plants = (double) world.plants * world.runs;
    double[][] observed =
        Arrays.stream(album.counts)
            .map(counts -> Arrays.stream(counts).map(count -> count / plants).toArray())
            .toArray(double[][]::new);
    double[][] target = new double[snapshots][];
    for (int k = 0; k < snapshots; k++) {
      TargetTrajectory.StepTarget aim = world.aims.at(Math.max(1, album.snapshotSteps[k]));
      if (aim != null) target[k] = aim.chances();
    }
    return new StateDistribution(
        world.states,
        album.snapshotSteps,
        observed,
        forecast.marginals,
        world.aims.exist() ? target : null);
  }

  /** The states that were most often occupied, in their own order, and the rest as one. */
  private StateDistribution commonest(StateDistribution whole) {
    int size = world.states.size();
    double[] totals = new double[size];
    for (double[] shares : whole.observed()) Arrays.setAll(totals, x -> totals[x] + shares[x]);
    int[] kept =
        IntStream.range(0, size)
            .filter(x -> size <= MOST_NAMES || totals[x] > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(x -> -totals[x]))
            .limit(MOST_NAMES)
            .mapToInt(x -> x)
            .sorted()
            .toArray();
    List<String> names = new ArrayList<>(Arrays.stream(kept).mapToObj(world.states::name).toList());
    String rest = "others";
    while (names.contains(rest)) rest = "(" + rest + ")";
    if (kept.length < size) names.add(rest);
    return gather(
        whole,
        new NamedSpace("state", names),
        x -> {
          int found = Arrays.binarySearch(kept, x);
          return found < 0 ? kept.length : found;
        });
  }

  /** One variable's marginal. A long axis is merged into runs of equally many points. */
  private static StateDistribution along(StateDistribution whole, ProductSpace grid, int v) {
    Axis axis = grid.axes().get(v);
    int stride = grid.axes().stream().skip(v + 1L).mapToInt(Axis::size).reduce(1, (a, b) -> a * b);
    int run = (axis.size() - 1) / MOST_POINTS + 1;
    int points = (axis.size() - 1) / run + 1;
    double low = axis.min() + (run - 1) * axis.spacing() / 2;
    Axis shown =
        run == 1
            ? axis
            : axis.isRange()
                ? Axis.range(axis.name(), low, low + (points - 1) * run * axis.spacing(), points)
                : Axis.values(
                    axis.name(),
                    IntStream.range(0, points).mapToDouble(i -> axis.value(i * run)).toArray());
    return gather(whole, new ProductSpace(List.of(shown)), x -> x / stride % axis.size() / run);
  }

  private static StateDistribution gather(
      StateDistribution whole, Space space, IntUnaryOperator bin) {
    double[][] predicted = whole.predicted();
    double[][] target = whole.target();
    return new StateDistribution(
        space,
        whole.steps(),
        gather(whole.observed(), space, bin),
        predicted == null ? null : gather(predicted, space, bin),
        target == null ? null : gather(target, space, bin));
  }

  private static double[][] gather(double[][] shares, Space space, IntUnaryOperator bin) {
    double[][] sums = new double[shares.length][space.size()];
    for (int k = 0; k < shares.length; k++) {
      for (int x = 0; x < shares[k].length; x++) sums[k][bin.applyAsInt(x)] += shares[k][x];
    }
    return sums;
  }

  private StateDistribution ofLinear(int v) {
    DoubleSummaryStatistics seen =
        Arrays.stream(album.samples)
            .flatMapToDouble(sample -> Arrays.stream(sample[v]))
            .filter(x -> Math.abs(x) < 1e300)
            .summaryStatistics();
    double low = seen.getCount() > 0 ? seen.getMin() : 0;
    Axis axis =
        Axis.range(
            world.states.variables().get(v),
            low,
            seen.getMax() > low ? seen.getMax() : low + 1 + Math.abs(low),
            LINEAR_POINTS);
    double[][] observed = new double[snapshots][LINEAR_POINTS];
    for (int k = 0; k < snapshots; k++) {
      for (double value : album.samples[k][v]) {
        if (axis.admits(value))
          observed[k][axis.nearest(value)] += 1.0 / album.samples[k][v].length;
      }
    }
    return new StateDistribution(
        new ProductSpace(List.of(axis)),
        album.snapshotSteps,
        observed,
        predicted(axis, v),
        target(axis, v));
  }

  private double @Nullable [][] predicted(Axis axis, int v) {
    double[] means = forecast.means(v);
    double[][] deviations = forecast.deviations;
    if (means == null || deviations == null) return null;
    return IntStream.range(0, snapshots)
        .mapToObj(k -> normal(axis, means[album.snapshotSteps[k]], deviations[k][v]))
        .toArray(double[][]::new);
  }

  private double @Nullable [][] target(Axis axis, int v) {
    MultivariateNormal ideal = ((Ideals.Linear) world.scenario.ideals()).state();
    if (ideal == null) return null;
    double[][] target = new double[snapshots][];
    Arrays.fill(target, normal(axis, ideal.mean().get(v), Math.sqrt(ideal.covariance().get(v, v))));
    return target;
  }

  /**
   * The mass of a normal around each point. With no spread, the steps of its distribution function.
   */
  private static double[] normal(Axis axis, double mean, double deviation) {
    NormalDistribution standard = NormalDistribution.of(0, 1);
    double[] masses = new double[axis.size()];
    for (int i = 0; i < masses.length; i++) {
      double gap = axis.value(i) - mean;
      masses[i] =
          standard.cumulativeProbability((gap + axis.spacing() / 2) / deviation)
              - standard.cumulativeProbability((gap - axis.spacing() / 2) / deviation);
    }
    return masses;
  }
}
