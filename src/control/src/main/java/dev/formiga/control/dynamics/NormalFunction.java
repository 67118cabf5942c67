package dev.formiga.control.dynamics;

/**
 * A normal distribution whose mean and standard deviation are computed by Java code, for a block of
 * points at a time. It describes the next value of a state variable, or what a sensor reads.
 *
 * <p>Several threads call it at once. Its results must depend on its inputs alone.
 */
@FunctionalInterface
public interface NormalFunction {
  /**
   * Writes {@code mean[i]} and {@code std[i]} for each i below {@code count}. The std starts at 0,
   * which makes a value certain.
   *
   * @param inputs as [input][item], in the order in which the inputs were named; do not change them
   */
  void fill(double[][] inputs, int count, double[] mean, double[] std);
}
