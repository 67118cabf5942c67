package dev.formiga.control.solve;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.Cost;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/**
 * A cost that is Java code, whose derivatives come from central differences. A point holds the
 * state, the action, t and a weight that multiplies the cost. Threads may share it.
 */
public final class CodedCost implements QuadraticCost.AddedCost {
  /**
   * The step h of a difference, as a share of the variable's range. A longer one would bias the
   * slopes, and with a shorter one rounding would spoil the curvatures.
   */
  private static final double STEP = 3e-5;

  private final Cost cost;
  private final Axis[] axes;
  private final int states;

  /** Takes the axes of so many state variables, and then those of the actions. */
  public CodedCost(Cost cost, Axis[] axes, int states) {
    this.cost = cost;
    this.axes = axes;
    this.states = states;
  }

  @Override
  public CodedCost copy() {
    return this;
  }

  @Override
  public double at(double[] point) {
    return evaluate(point, copies(point, 1))[0];
  }

  /**
   * Adds the gradient and the Hessian. For each pair j ≤ i, the cost is evaluated at the point ±
   * (hᵢ + hⱼ), or at the point ± hᵢ if the two are equal. The two costs' sum, less twice the
   * point's, is then the second derivative along that move.
   */
  @Override
  public void addExpansion(double[] point, double[] slope, DMatrixRMaj curvature) {
    int width = axes.length;
    int centre = item(width, 0);
    double[][] columns = copies(point, centre + 1);
    for (int i = 0; i < width; i++) {
      for (int j = 0; j <= i; j++) {
        for (int k : new int[] {i, j}) {
          columns[k][item(i, j)] = axes[k].wrap(point[k] + step(k));
          columns[k][item(i, j) + 1] = axes[k].wrap(point[k] - step(k));
        }
      }
    }
    double[] costs = evaluate(point, columns);
    for (int i = 0; i < width; i++) {
      slope[i] += (costs[item(i, i)] - costs[item(i, i) + 1]) / (2 * step(i));
      curvature.add(i, i, bend(costs, i, i) / (step(i) * step(i)));
      for (int j = 0; j < i; j++) {
        double mixed =
            (bend(costs, i, j) - bend(costs, i, i) - bend(costs, j, j)) / (2 * step(i) * step(j));
        curvature.add(i, j, mixed);
        curvature.add(j, i, mixed);
      }
    }
  }

  /** The first of a pair's two items in the block. The point itself is the block's last item. */
  private static int item(int i, int j) {
    return i * (i + 1) + 2 * j;
  }

  private static double bend(double[] costs, int i, int j) {
    return costs[item(i, j)] + costs[item(i, j) + 1] - 2 * costs[costs.length - 1];
  }

  private double step(int entry) {
    return STEP * (axes[entry].max() - axes[entry].min());
  }

  private double[][] copies(double[] point, int count) {
    double[][] columns = new double[axes.length][count];
    for (int j = 0; j < columns.length; j++) Arrays.fill(columns[j], point[j]);
    return columns;
  }

  /** The weighted cost of each item, at a point's step. */
  private double[] evaluate(double[] point, double[][] columns) {
    double[] costs = new double[columns[0].length];
    Points points = new Points(states, costs.length);
    System.arraycopy(columns, 0, points.state, 0, states);
    cost.evaluate(
        (int) point[axes.length], points, Arrays.copyOfRange(columns, states, axes.length), costs);
    for (int i = 0; i < costs.length; i++) costs[i] *= point[axes.length + 1];
    return costs;
  }
}
