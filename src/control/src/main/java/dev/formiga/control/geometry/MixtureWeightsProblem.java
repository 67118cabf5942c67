package dev.formiga.control.geometry;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/**
 * Minimises F(w) = w·prices − H(Σ w_k·row_k), which is convex. With cross entropies as prices that
 * is the projection on a mixture family, and with the rows' entropies it is minus a channel's
 * capacity. Three methods are tried, cheapest first, and only the duality gap says when one is
 * done.
 */
final class MixtureWeightsProblem implements Descent.Objective {
  static final double TOLERANCE = 1e-11;

  /** Stands for an outcome's probability of 0, so that its logarithm is finite. */
  private static final double TINY = 1e-300;

  private static final int FEW_ROWS = 16;
  private static final int EXCHANGES_PER_ROW = 60;
  private static final int NATURAL_STEPS = 30;

  /** An exchange leaves at least e to this power of the weight that it draws on. */
  private static final double STEEPEST = -30;

  private final double[][] rows;
  private final double[] prices;
  private final double lowestPrice;
  private final double[] mixed;
  private final double[] logs;

  /** Takes over the prices. */
  MixtureWeightsProblem(double[][] rows, double[] prices) {
    this.rows = rows;
    this.prices = prices;
    double lowest = prices[0];
    for (double price : prices) lowest = Math.min(lowest, price);
    for (int k = 0; k < prices.length; k++) prices[k] -= lowest;
    lowestPrice = lowest;
    mixed = new double[rows[0].length];
    logs = new double[mixed.length];
  }

  static double[] mix(double[][] rows, double[] weights, double[] out) {
    Arrays.fill(out, 0);
    for (int k = 0; k < rows.length; k++) {
      double weight = weights[k];
      double[] row = rows[k];
      if (weight < TINY) continue;
      for (int i = 0; i < out.length; i++) out[i] += weight * row[i];
    }
    return out;
  }

  /** Returns this problem with only the given rows. */
  MixtureWeightsProblem restrictedTo(int[] kept) {
    return new MixtureWeightsProblem(
        Arrays.stream(kept).mapToObj(k -> rows[k]).toArray(double[][]::new),
        Arrays.stream(kept).mapToDouble(k -> prices[k]).toArray());
  }

  /** ∂F/∂w_k = price_k + Σ row_k·ln r, less a constant. The value is less the lowest price. */
  @Override
  public double evaluate(double[] weights, double[] gradient) {
    mix(rows, weights, mixed);
    for (int i = 0; i < mixed.length; i++) {
      mixed[i] = Math.max(mixed[i], TINY);
      logs[i] = Math.log(mixed[i]);
    }
    for (int k = 0; k < rows.length; k++) gradient[k] = prices[k] + Vectors.dot(rows[k], logs);
    return Vectors.dot(weights, gradient);
  }

  /** The family's Fisher metric Σ row_j·row_k/r, which is F's Hessian, at the last evaluation. */
  double[][] lowerMetric() {
    double[][] metric = new double[rows.length][];
    double[] scaled = new double[mixed.length];
    for (int j = 0; j < rows.length; j++) {
      metric[j] = new double[j + 1];
      for (int i = 0; i < scaled.length; i++) scaled[i] = rows[j][i] / mixed[i];
      for (int k = 0; k <= j; k++) metric[j][k] = Vectors.dot(scaled, rows[k]);
    }
    return metric;
  }

  Descent.Result minimize() {
    Descent.Result best = exchange(rows.length <= FEW_ROWS ? EXCHANGES_PER_ROW * rows.length : 0);
    if (!best.converged()) {
      int steps = NATURAL_STEPS + Math.min(rows.length, mixed.length) / 2;
      best = Descent.toGap(TOLERANCE, steps).minimize(this, Simplex.uniform(rows.length));
    }
    if (!best.converged()) best = InteriorPointSolver.minimize(this, best.point());
    return new Descent.Result(
        best.point(),
        best.value() + lowestPrice,
        best.residual(),
        best.iterations(),
        best.converged());
  }

  /**
   * Newton steps that each move weight to the row of least slope, from the row whose weight times
   * its excess slope is greatest.
   */
  private Descent.Result exchange(int most) {
    double[] weights = Simplex.uniform(rows.length);
    double[] gradient = new double[rows.length];
    for (int step = 0; ; step++) {
      double value = evaluate(weights, gradient);
      int to = 0;
      for (int k = 1; k < rows.length; k++) to = gradient[k] < gradient[to] ? k : to;
      double gap = value - gradient[to];
      if (gap <= TOLERANCE || step == most)
        return new Descent.Result(weights, value, gap, step, gap <= TOLERANCE);
      int from = to;
      for (int k = 0; k < rows.length; k++) {
        if (weights[k] * (gradient[k] - gradient[to])
            > weights[from] * (gradient[from] - gradient[to])) from = k;
      }
      double newton = (gradient[from] - gradient[to]) / curvature(rows[from], rows[to]);
      double kept = weights[from] * Math.exp(Math.max(STEEPEST, -newton / weights[from]));
      weights[to] += weights[from] - kept;
      weights[from] = kept;
    }
  }

  private double curvature(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < mixed.length; i++) sum += (a[i] - b[i]) * (a[i] - b[i]) / mixed[i];
    return sum;
  }
}
