package dev.formiga.control.step;

import dev.formiga.control.expr.PointProgram;
import java.util.Arrays;

/**
 * The covariance Q of the next state of a plant with random variables, and its exact derivatives.
 * With the symbols of {@link StepNoise}, and as Σ p·d is 0,
 *
 * <pre>
 * ∇Q = Σ (∇p·(d·dᵀ + N) + p·(∇f·dᵀ + d·∇fᵀ + ∇N))
 * </pre>
 *
 * The normal noises must be independent. An instance serves one thread.
 */
public final class CovarianceSlopes {
  private final StepEquations equations;
  private final DifferentiableStep step;
  private final SparseJacobian stds;
  private final int n;
  private final int width;

  // The mean of the next state, and one outcome's d, ∇f, ∇p and a std's derivatives.
  private final double[] mean;
  private final double[] deviation;
  private final double[] jacobian;
  private final double[] chanceSlope;
  private final double[] stdSlope;

  /**
   * Takes copies of a step and of its stds.
   *
   * @param stds each variable's, over the slots of a point and then the random variables
   */
  public CovarianceSlopes(StepEquations equations, DifferentiableStep step, SparseJacobian stds) {
    this.equations = equations;
    this.step = step.copy();
    this.stds = stds.copy();
    n = equations.next().size();
    width = step.width();
    mean = new double[n];
    deviation = new double[n];
    jacobian = new double[n * width];
    chanceSlope = new double[width];
    stdSlope = new double[width];
  }

  /** The place of the entry (v, w) of Q, for w ≤ v. Q has {@code entry(n, 0)} such entries. */
  public static int entry(int v, int w) {
    return v * (v + 1) / 2 + w;
  }

  /** Writes Q's entries, and a row of derivatives for each. A negative std makes them undefined. */
  public void linearize(double[] point, int substeps, double[] values, double[] slopes) {
    Arrays.fill(values, 0);
    Arrays.fill(slopes, 0);
    step.mean(point, substeps, mean);
    double[] drawn = step.step.drawn;
    PointProgram program = stds.program();
    System.arraycopy(point, 0, program.slots(), 0, point.length);
    for (int k = 0; k < step.outcomes.count; k++) {
      double chance = step.outcomes.select(k, drawn);
      if (chance == 0) continue;
      step.outcomes.slope(chanceSlope);
      step.step.linearize(point, substeps, deviation, jacobian);
      Arrays.setAll(deviation, v -> equations.states().difference(v, deviation[v], mean[v]));
      System.arraycopy(drawn, 0, program.slots(), point.length, drawn.length);
      program.evaluate();
      for (int v = 0; v < n; v++) addRow(v, chance, values, slopes);
    }
  }

  private void addRow(int v, double chance, double[] values, double[] slopes) {
    double std = stds.program().result(v);
    Arrays.fill(stdSlope, 0);
    stds.writeRow(v, stdSlope, 0);
    for (int w = 0; w <= v; w++) {
      double own = w < v ? 0 : std < 0 ? Double.NaN : std;
      double product = deviation[v] * deviation[w] + own * own;
      values[entry(v, w)] += chance * product;
      for (int j = 0; j < width; j++) {
        double slope =
            jacobian[v * width + j] * deviation[w]
                + deviation[v] * jacobian[w * width + j]
                + 2 * own * stdSlope[j];
        slopes[entry(v, w) * width + j] += chanceSlope[j] * product + chance * slope;
      }
    }
  }
}
