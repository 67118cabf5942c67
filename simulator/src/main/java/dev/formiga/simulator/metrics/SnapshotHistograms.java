package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.NormalIdeal;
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

/** Turns the recorded snapshots into distributions that are small enough to draw. */
public final class SnapshotHistograms {
  private static final int MAX_NAMES = 32;
  private static final int MAX_POINTS = 128;
  private static final int POINTS_OF_SAMPLES = 61;

  private final TrialContext context;
  private final SnapshotRecorder snapshots;
  private final ModelPrediction prediction;
  private final int count;

  /** The number of plants over all runs. */
  private final double plants;

  public SnapshotHistograms(
      TrialContext context, int runs, SnapshotRecorder snapshots, ModelPrediction prediction) {
    this.context = context;
    plants = (double) context.size.plants * runs;
    this.snapshots = snapshots;
    this.prediction = prediction;
    count = snapshots.snapshotSteps.length;
  }

  public List<StateDistribution> distributions() {
    if (!context.plant.isFinite())
      return IntStream.range(0, snapshots.samples[0].length).mapToObj(this::ofSamples).toList();
    StateDistribution whole = whole();
    if (context.plant.states instanceof CellSpace map) {
      List<StateDistribution> shown = new ArrayList<>();
      shown.add(gather(whole, map.withExtras(List.of()), x -> x / map.perCell()));
      shown.addAll(marginals(whole, map.extras()));
      return shown;
    }
    if (!(context.plant.states instanceof ProductSpace grid) || grid.isBinary())
      return List.of(commonest(whole));
    return marginals(whole, grid);
  }

  /** The marginals of the first variables of a grid that varies fastest among the states. */
  private static List<StateDistribution> marginals(StateDistribution whole, ProductSpace grid) {
    return IntStream.range(0, Math.min(SnapshotRecorder.VARIABLES, grid.dimension()))
        .mapToObj(v -> along(whole, grid, v))
        .toList();
  }

  private StateDistribution whole() {
    double[][] observed =
        Arrays.stream(snapshots.counts)
            .map(counts -> Arrays.stream(counts).map(sum -> sum / plants).toArray())
            .toArray(double[][]::new);
    double[][] target = new double[count][];
    for (int k = 0; k < count; k++) {
      TargetTrajectory.StepTarget ideal =
          context.targets.at(Math.max(1, snapshots.snapshotSteps[k]));
      if (ideal != null) target[k] = ideal.probabilities();
    }
    return new StateDistribution(
        context.plant.states,
        snapshots.snapshotSteps,
        observed,
        prediction.marginals,
        context.targets.exists() ? target : null);
  }

  /** The states that were most often occupied, in their own order, and the rest as one. */
  private StateDistribution commonest(StateDistribution whole) {
    int size = context.plant.states.size();
    double[] totals = new double[size];
    for (double[] shares : whole.observed()) Arrays.setAll(totals, x -> totals[x] + shares[x]);
    int[] kept =
        IntStream.range(0, size)
            .filter(x -> size <= MAX_NAMES || totals[x] > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(x -> -totals[x]))
            .limit(MAX_NAMES)
            .mapToInt(x -> x)
            .sorted()
            .toArray();
    List<String> names =
        new ArrayList<>(Arrays.stream(kept).mapToObj(context.plant.states::name).toList());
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
    int run = (axis.size() - 1) / MAX_POINTS + 1;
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

  private StateDistribution ofSamples(int v) {
    DoubleSummaryStatistics seen =
        Arrays.stream(snapshots.samples)
            .flatMapToDouble(sample -> Arrays.stream(sample[v]))
            .filter(x -> Math.abs(x) < 1e300)
            .summaryStatistics();
    double low = seen.getCount() > 0 ? seen.getMin() : 0;
    Axis axis =
        Axis.range(
            context.plant.states.variables().get(v),
            low,
            seen.getMax() > low ? seen.getMax() : low + 1 + Math.abs(low),
            POINTS_OF_SAMPLES);
    double[][] observed = new double[count][POINTS_OF_SAMPLES];
    for (int k = 0; k < count; k++) {
      for (double value : snapshots.samples[k][v]) {
        if (axis.admits(value))
          observed[k][axis.nearest(value)] += 1.0 / snapshots.samples[k][v].length;
      }
    }
    return new StateDistribution(
        new ProductSpace(List.of(axis)),
        snapshots.snapshotSteps,
        observed,
        predicted(axis, v),
        target(axis, v));
  }

  private double @Nullable [][] predicted(Axis axis, int v) {
    double[] means = prediction.means(v);
    double[][] deviations = prediction.deviations;
    if (means == null || deviations == null) return null;
    return IntStream.range(0, count)
        .mapToObj(k -> normal(axis, means[snapshots.snapshotSteps[k]], deviations[k][v]))
        .toArray(double[][]::new);
  }

  private double @Nullable [][] target(Axis axis, int v) {
    if (!(context.scenario.ideals() instanceof Ideals.Normal linear)) return null;
    double[][] target = new double[count][axis.size()];
    boolean exists = false;
    for (int k = 0; k < count; k++) {
      int step = Math.max(1, snapshots.snapshotSteps[k]);
      NormalIdeal ideal = linear.stateAt(context.timeline.arrivalTick(step));
      if (ideal == null || Double.isInfinite(ideal.std(v))) continue;
      target[k] = normal(axis, ideal.mean().get(v), ideal.std(v));
      exists = true;
    }
    return exists ? target : null;
  }

  /**
   * The probability that a normal distribution gives to the interval around each point of an axis.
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
