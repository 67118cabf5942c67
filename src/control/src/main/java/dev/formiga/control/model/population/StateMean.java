package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mean of a function of the state at which a move ends. */
final class StateMean implements Statistic {
  private final double[] values;

  /** The gains under the kernel that was last asked for, which steps often share. */
  private double[][] gains = new double[0][];

  private @Nullable Kernel gainsKernel;

  StateMean(double[] values) {
    this.values = values;
  }

  @Override
  public void chargeStates(double[] prices, double[] cost) {
    Vectors.combine(cost, prices[0], values, cost);
  }

  @Override
  public void observe(double share, double[][] flow, double[] arrived, double[] sum) {
    sum[0] += share * Vectors.dot(arrived, values);
  }

  @Override
  public Optional<double[][]> gains(Kernel kernel) {
    if (!kernel.equals(gainsKernel)) gains = kernel.expect(values);
    gainsKernel = kernel;
    return Optional.of(gains);
  }

  @Override
  public Statistic restrictedTo(int[] from, int[] to) {
    return new StateMean(Vectors.select(values, to));
  }
}
