package dev.formiga.control.geometry;

import java.util.Arrays;

/**
 * The most information that a memoryless channel carries in one use: the maximum of I(X;Y).
 *
 * @param bits I(X;Y) under {@code input}
 * @param bound max_x D(p(·|x) ‖ p_Y) in bits, which no input can beat
 * @param input the best distribution of input symbols
 */
@SuppressWarnings("ArrayRecordComponent")
public record Capacity(double bits, double bound, double[] input) {
  /**
   * Finds it to 1e-11 nats, for a channel whose row x is the distribution p(·|x).
   *
   * @throws ArithmeticException if the bound does not come that near
   */
  public static Capacity of(double[][] channel) {
    if (channel.length == 0) throw new IllegalArgumentException("a channel needs an input symbol");
    for (double[] row : channel) Simplex.requireLength(row, channel[0].length);
    Descent.Result best =
        new MixtureWeightsProblem(
                channel, Arrays.stream(channel).mapToDouble(Simplex::entropy).toArray())
            .minimize();
    double bits = Math.max(0, -best.value()) / Math.log(2);
    double bound = bits + Math.max(0, best.residual()) / Math.log(2);
    if (best.converged()) return new Capacity(bits, bound, best.point());
    throw new ArithmeticException(
        "the capacity is only known to be from " + bits + " to " + bound + " bits");
  }
}
