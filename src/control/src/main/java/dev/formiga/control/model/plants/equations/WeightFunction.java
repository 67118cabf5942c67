package dev.formiga.control.model.plants.equations;

/**
 * The weights of a random variable's values, computed by Java code for a block of points at a time.
 * Several threads call it at once. Its results must depend on its inputs alone.
 */
@FunctionalInterface
public interface WeightFunction {
  /**
   * Writes {@code weights[value][i]} for each i below {@code count}. Weights start at 0, and need
   * not sum to 1.
   *
   * @param inputs as [input][item], in the order in which the inputs were named; do not change them
   */
  void fill(double[][] inputs, int count, double[][] weights);
}
