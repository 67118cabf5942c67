package dev.formiga.control.geometry;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/** The distributions r_w = Σ w_k·component_k, for weights w that sum to 1. Threads may share it. */
public final class MixtureFamily {
  private final double[][] components;

  /** The family of all mixtures of these distributions. */
  public MixtureFamily(double[][] components) {
    if (components.length == 0) throw new IllegalArgumentException("a family needs a component");
    for (double[] component : components)
      Simplex.requireLength(Simplex.require(component), components[0].length);
    this.components = Vectors.copyOf(components);
  }

  /**
   * The distribution of the family that is nearest to a target.
   *
   * @param weights its w, or zeros if every component has weight where the target has none
   * @param point r_w, or zeros likewise
   * @param divergence D(r_w ‖ target), or +∞ likewise
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Nearest(double[] weights, double[] point, double divergence) {}

  /** r_w. */
  public double[] point(double[] weights) {
    Simplex.requireLength(Simplex.require(weights), components.length);
    return MixtureWeightsProblem.mix(components, weights, new double[components[0].length]);
  }

  /**
   * Minimises D(r ‖ q) over the family, to a duality gap of 1e-11.
   *
   * @throws ArithmeticException if the gap does not close
   */
  public Nearest project(double[] q) {
    return projectLog(Simplex.logs(Simplex.require(q)));
  }

  /** Like {@link #project}, for a q given as logarithms. It need not sum to 1. */
  public Nearest projectLog(double[] logQ) {
    Simplex.requireLength(logQ, components[0].length);
    double[][] usable = new double[components.length][];
    double[] prices = new double[components.length];
    int[] places = new int[components.length];
    int count = 0;
    for (int k = 0; k < components.length; k++) {
      prices[count] = crossEntropy(components[k], logQ);
      usable[count] = components[k];
      places[count] = k;
      if (prices[count] < Double.POSITIVE_INFINITY) count++;
    }
    double[] weights = new double[components.length];
    double[] point = new double[logQ.length];
    if (count == 0) return new Nearest(weights, point, Double.POSITIVE_INFINITY);
    Descent.Result best =
        new MixtureWeightsProblem(Arrays.copyOf(usable, count), Arrays.copyOf(prices, count))
            .minimize();
    if (!best.converged())
      throw new ArithmeticException("a mixture's duality gap is still " + best.residual());
    for (int i = 0; i < count; i++) weights[places[i]] = best.point()[i];
    return new Nearest(
        weights, MixtureWeightsProblem.mix(components, weights, point), best.value());
  }

  private static double crossEntropy(double[] p, double[] logQ) {
    double sum = 0;
    for (int i = 0; i < p.length; i++) {
      if (p[i] > 0) sum -= p[i] * logQ[i];
    }
    if (sum > Double.NEGATIVE_INFINITY) return sum;
    throw new IllegalArgumentException("a logarithm of the target is NaN or +Infinity");
  }
}
