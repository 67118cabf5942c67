package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * (H + diagonal)·step = gradient, by preconditioned conjugate gradients. H is never stored: a
 * product with it takes one pass back through the steps and one pass forward. A {@link
 * PopulationLoss} fills the fields.
 */
public final class NewtonSystem {
  public final double[] gradient;

  /** The conjugate's curvature, with any damping. */
  public final double[] diagonal;

  /** The mass by which H weights each state's choice, for steps 0 to T. */
  public final double[][] weights;

  /** Writes an approximate solution for a right-hand side. It is symmetric and positive. */
  public BiConsumer<double[], double[]> preconditioner =
      (in, out) -> System.arraycopy(in, 0, out, 0, in.length);

  private final double[] residual;
  private final double[] direction;
  private final double[] product;

  /** Makes room for a system in this many prices. */
  public NewtonSystem(HorizonModel model, int size) {
    gradient = new double[size];
    diagonal = new double[size];
    weights = new double[model.steps + 1][model.states];
    residual = new double[size];
    direction = new double[size];
    product = new double[size];
  }

  /**
   * Iterates until the residual's squared norm has shrunk by {@code shrink}, or {@code maxProducts}
   * times.
   *
   * @param hessian writes H times its first argument into its second
   */
  public void solve(
      BiConsumer<double[], double[]> hessian, double shrink, int maxProducts, double[] step) {
    Arrays.fill(step, 0);
    System.arraycopy(gradient, 0, residual, 0, residual.length);
    preconditioner.accept(residual, direction);
    double norm = Vectors.dot(residual, direction);
    double enough = shrink * norm;
    for (int i = 0; i < maxProducts && norm > enough; i++) {
      hessian.accept(direction, product);
      Vectors.addProduct(diagonal, direction, product);
      double length = norm / Vectors.dot(direction, product);
      if (!(length > 0 && Double.isFinite(length))) return;
      Vectors.combine(step, length, direction, step);
      Vectors.combine(residual, -length, product, residual);
      preconditioner.accept(residual, product);
      double next = Vectors.dot(residual, product);
      Vectors.combine(product, next / norm, direction, direction);
      norm = next;
    }
  }
}
