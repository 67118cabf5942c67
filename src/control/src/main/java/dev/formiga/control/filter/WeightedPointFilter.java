package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import java.util.function.ObjDoubleConsumer;

/** A filter whose belief is weighted points: particles, or all the states of a finite plant. */
abstract class WeightedPointFilter extends Filter {
  final ParticleSet particleSet;

  private final double[] weights;
  private final Quantiles quantiles = new Quantiles();
  private double[] column = new double[0];
  private boolean weightsAreCurrent;

  WeightedPointFilter(int dimension, int count, OutlierGate gate) {
    super(gate);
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
    return particleSet.mean[variable];
  }

  @Override
  public final double std(int variable) {
    return particleSet.std[variable];
  }

  @Override
  public final double[] quantiles(int variable, double... levels) {
    if (column.length == 0) column = new double[particleSet.count];
    particleSet.column(variable, column);
    return quantiles.of(column, weights(), levels);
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
