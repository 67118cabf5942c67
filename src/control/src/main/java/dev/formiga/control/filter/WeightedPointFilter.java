package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** A filter whose belief is weighted points: particles, or all the states of a finite plant. */
abstract class WeightedPointFilter extends Filter {
  final ParticleSet particleSet;

  private final IntFunction<@Nullable Axis> circles;
  private final double[] weights;
  private final Quantiles quantiles = new Quantiles();
  private @Nullable ParticleQuantiles inParallel;
  private double[] column = new double[0];
  private boolean weightsAreCurrent;

  /** By variable: the moments of a periodic one, once they have been asked for at this step. */
  private final @Nullable Moments[] aroundCircle;

  private record Moments(double mean, double std) {}

  /** {@code circles} gives the axis of each periodic variable, and null for any other. */
  WeightedPointFilter(
      int dimension, IntFunction<@Nullable Axis> circles, int count, OutlierGate gate) {
    super(gate);
    this.circles = circles;
    aroundCircle = new Moments[dimension];
    particleSet = new ParticleSet(dimension, count);
    weights = new double[count];
  }

  /** Brings a block's points and prior up to date, then adds the reading to its log weights. */
  abstract void weigh(ParticleBlock block, int worker, int t, double[] reading);

  /** The misfit of the only point in a block. */
  abstract double misfit(int t, Points point, double[] reading);

  @Override
  double weigh(int t, double[] reading) {
    particleSet.forEach(
        (block, worker) -> {
          weigh(block, worker, t, reading);
          block.summarize(particleSet.scratch(worker));
        });
    particleSet.pool();
    weightsAreCurrent = false;
    Arrays.fill(aroundCircle, null);
    return particleSet.logMass;
  }

  @Override
  final double misfit(int t, double[] reading) {
    double[] point = new double[particleSet.mean.length];
    Points alone = new Points(point.length, 1);
    particleSet.heaviest(point);
    alone.set(0, point);
    return misfit(t, alone, reading);
  }

  /** The points' weights, which sum to 1. The array is reused. */
  final double[] weights() {
    if (!weightsAreCurrent) particleSet.weights(weights);
    weightsAreCurrent = true;
    return weights;
  }

  @Override
  public final double mean(int variable) {
    Axis circle = circles.apply(variable);
    return circle == null ? particleSet.mean[variable] : moments(variable, circle).mean;
  }

  @Override
  public final double std(int variable) {
    Axis circle = circles.apply(variable);
    return circle == null ? particleSet.std[variable] : moments(variable, circle).std;
  }

  private Moments moments(int variable, Axis circle) {
    Moments known = aroundCircle[variable];
    if (known != null) return known;
    double[] values = column(variable);
    double[] shares = weights();
    double mean = Circular.gather(circle, values, shares);
    double variance = 0;
    for (int i = 0; i < values.length; i++)
      variance += shares[i] * (values[i] - mean) * (values[i] - mean);
    Moments found = new Moments(mean, Math.sqrt(variance));
    aroundCircle[variable] = found;
    return found;
  }

  /** One variable of all the points. The array is reused. */
  private double[] column(int variable) {
    if (column.length == 0) column = new double[particleSet.count];
    particleSet.column(variable, column);
    return column;
  }

  @Override
  public final double[] quantiles(int variable, double... levels) {
    Axis circle = circles.apply(variable);
    if (circle == null && particleSet.count > Points.BLOCK) {
      if (inParallel == null) inParallel = new ParticleQuantiles(particleSet);
      return inParallel.of(variable, levels);
    }
    double[] values = column(variable);
    if (circle != null) Circular.gather(circle, values, weights());
    return quantiles.of(values, weights(), values.length, levels);
  }

  @Override
  public final void forEachPoint(ObjDoubleConsumer<double[]> visitor) {
    double[] all = weights();
    double[] point = new double[particleSet.mean.length];
    for (ParticleBlock block : particleSet.blocks) {
      for (int i = 0; i < block.count(); i++) {
        if (all[block.first + i] == 0) continue;
        block.points.get(i, point);
        visitor.accept(point, all[block.first + i]);
      }
    }
  }
}
